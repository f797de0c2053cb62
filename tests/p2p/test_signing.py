import pytest

from paizhuo.p2p.core.errors import Garbage
from paizhuo.p2p.core.signing import Signer, check_signature


def test_a_key_for_which_anyone_can_sign_is_refused():
    identity = (1).to_bytes(32, "little")
    with pytest.raises(Garbage, match="small order"):
        check_signature(identity, "message", "{}", identity + bytes(32))


def test_a_signature_holds_for_one_label_only():
    signer = Signer(bytes(32))
    signature = signer.sign("note", "{}")
    check_signature(signer.key, "note", "{}", signature)
    with pytest.raises(Garbage, match="bad signature"):
        check_signature(signer.key, "message", "{}", signature)
