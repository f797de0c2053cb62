// What p2p/crypto/primitives/browser.py calls. It is bundled with the parts of noble that it uses.

import { chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { ed25519, x25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE, concatBytes, equalBytes } from "@noble/curves/utils.js";
import { hkdf } from "@noble/hashes/hkdf.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";

// For the page of a held seat, which has no Python and no WebAssembly.
export { chacha20poly1305, concatBytes, ed25519, equalBytes, hkdf, sha256, sha512, x25519 };
export { bytesToHex, bytesToNumberBE, hexToBytes } from "@noble/curves/utils.js";

const { Point } = ed25519;

/** noble throws where a peer's bytes are bad. Python gets None. */
function unlessRefused(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

// Not ed25519.verify, which multiplies by the cofactor and so accepts more than OpenSSL does.
function ed25519Holds(key, message, signature) {
  const a = unlessRefused(() => Point.fromBytes(key));
  if (!a) return false;
  const r = signature.subarray(0, 32);
  const s = bytesToNumberLE(signature.subarray(32));
  const k = bytesToNumberLE(sha512(concatBytes(r, key, message))) % Point.Fn.ORDER;
  return equalBytes(Point.BASE.multiplyUnsafe(s).subtract(a.multiplyUnsafe(k)).toBytes(), r);
}

/** The module that Python imports, given the bytes of secp256k1.wasm. */
export async function primitives(wasm) {
  const { exports: secp256k1 } = (await WebAssembly.instantiate(wasm)).instance;
  const { buffer } = secp256k1.memory;
  secp256k1.prepare();
  return {
    secp256k1,
    input: new Uint8Array(buffer, secp256k1.input_address(), secp256k1.input_size()),
    output: new Uint8Array(buffer, secp256k1.output_address(), 64),
    ed25519Public: (secret) => ed25519.getPublicKey(secret),
    ed25519Sign: (secret, message) => ed25519.sign(message, secret),
    ed25519Holds,
    x25519: (secret, key) => unlessRefused(() => x25519.getSharedSecret(secret, key)),
    encrypt: (key, nonce, plain, associated) =>
      chacha20poly1305(key, nonce, associated).encrypt(plain),
    decrypt: (key, nonce, sealed, associated) =>
      unlessRefused(() => chacha20poly1305(key, nonce, associated).decrypt(sealed)),
  };
}
