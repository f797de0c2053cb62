/* What p2p/crypto/primitives/browser.py calls in libsecp256k1.
 *
 * Each function reads `count` operands from `input`. It writes a point to `output` and returns 1,
 * or returns 0 if there is no such point. A point is x then y, and a term is a scalar then a point.
 * Every number is 32 big-endian bytes. Only `parse` is given bytes that came from a peer.
 */

#include "src/secp256k1.c"
#include "src/precomputed_ecmult.c"
#include "src/precomputed_ecmult_gen.c"

#define EXPORT(name) __attribute__((export_name(#name))) name
enum { SCALAR = 32, POINT = 64, TERM = SCALAR + POINT, CAPACITY = 1024 };

static unsigned char input[CAPACITY * TERM], output[POINT];
static _Alignas(16) unsigned char workspace[1 << 20];
static secp256k1_scratch scratch = {"scratch", workspace, 0, sizeof workspace};
static secp256k1_ecmult_gen_context generator;

/* The library reports a misuse through these. There is no C library to print or abort with. */
void secp256k1_default_illegal_callback_fn(const char *why, void *data) { __builtin_trap(); }
void secp256k1_default_error_callback_fn(const char *why, void *data) { __builtin_trap(); }

unsigned char *EXPORT(input_address)(void) { return input; }
unsigned char *EXPORT(output_address)(void) { return output; }
int EXPORT(input_size)(void) { return sizeof input; }

void EXPORT(prepare)(void) {
    secp256k1_ecmult_gen_context_build(&generator, &secp256k1_context_static->hash_ctx);
}

static void read_point(secp256k1_ge *point, const unsigned char *from) {
    secp256k1_fe x, y;
    secp256k1_fe_set_b32_mod(&x, from);
    secp256k1_fe_set_b32_mod(&y, from + 32);
    secp256k1_ge_set_xy(point, &x, &y);
}

static int read_term(secp256k1_scalar *scalar, secp256k1_ge *point, size_t index, void *unused) {
    secp256k1_scalar_set_b32(scalar, input + index * TERM, NULL);
    read_point(point, input + index * TERM + SCALAR);
    return 1;
}

static int write_point(secp256k1_ge *point) {
    secp256k1_fe_normalize(&point->x);
    secp256k1_fe_normalize(&point->y);
    secp256k1_fe_get_b32(output, &point->x);
    secp256k1_fe_get_b32(output + 32, &point->y);
    return 1;
}

static int write_sum(secp256k1_gej *sum) {
    secp256k1_ge point;
    if (secp256k1_gej_is_infinity(sum)) return 0;
    secp256k1_ge_set_gej(&point, sum);
    return write_point(&point);
}

int EXPORT(parse)(int count) {
    secp256k1_ge point;
    return secp256k1_eckey_pubkey_parse(&point, input, 33) && write_point(&point);
}

int EXPORT(add)(int count) {
    secp256k1_gej sum;
    secp256k1_ge point;
    secp256k1_gej_set_infinity(&sum);
    for (int i = 0; i < count; i++) {
        read_point(&point, input + i * POINT);
        secp256k1_gej_add_ge(&sum, &sum, &point);
    }
    return write_sum(&sum);
}

/* The constant-time routine behind secp256k1_ec_pubkey_create. */
int EXPORT(multiply_generator)(int count) {
    secp256k1_scalar scalar;
    secp256k1_ge point;
    return secp256k1_ec_pubkey_create_helper(&generator, &scalar, &point, input)
        && write_point(&point);
}

/* The constant-time routines behind secp256k1_ecdh and secp256k1_ec_pubkey_combine. */
int EXPORT(sum_secret)(int count) {
    secp256k1_gej sum, product;
    secp256k1_scalar scalar;
    secp256k1_ge point;
    secp256k1_gej_set_infinity(&sum);
    for (int i = 0; i < count; i++) {
        read_term(&scalar, &point, i, NULL);
        secp256k1_ecmult_const(&product, &point, &scalar);
        secp256k1_ge_set_gej(&point, &product);
        secp256k1_gej_add_ge(&sum, &sum, &point);
    }
    return write_sum(&sum);
}

/* Strauss's or Pippenger's method, in variable time. */
int EXPORT(sum_public)(int count) {
    secp256k1_gej sum;
    /* A failure must not read as the identity, which would accept a proof. */
    if (!secp256k1_ecmult_multi_var(
            &default_error_callback, &scratch, &sum, NULL, read_term, NULL, count)) {
        __builtin_trap();
    }
    return write_sum(&sum);
}
