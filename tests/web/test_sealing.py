from outplay.web.sealing import KEY_VARIABLE, Sealer


def test_sealed_text_opens_as_it_is_pasted_and_not_once_it_is_cut(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "k" * 32)
    sealer = Sealer()
    text = sealer.sealed("a deal", b"game")
    for pasted in (f" {text}\r\n", f"{text[:20]}\n{text[20:]}"):
        assert sealer.opened(pasted, b"game") == "a deal"
    assert sealer.opened(text[:-3], b"game") is None
