import pytest

from hearsay import InputError, params
from hearsay.params import migrations


def load(tmp_path, text):
    (tmp_path / "params.yaml").write_text(text, encoding="utf-8")
    return params.load(tmp_path)


def test_a_folder_changes_only_the_settings_that_it_names(tmp_path):
    loaded = load(tmp_path, "\ufeffmoments:\r\n  top: 3\r\n")
    assert (loaded.moments.top, loaded.moments.detector) == (3, "adaptive")


def test_an_option_beats_the_folder(tmp_path):
    load(tmp_path, "moments: {top: 3, window: 1h}")
    loaded = params.load(tmp_path, {"moments.top": 4, "moments.window": None})
    assert (loaded.moments.top, loaded.moments.window) == (4, "1h")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("moments: {windw: 5m}", "moments.windw.*moments.window"),
        ("momnets: {top: 3}", "momnets.*moments"),
        ("moments: {top: many}", "moments.top"),
        ("moments: {window: soon}", "'soon' is not a duration"),
        ("moments: [", "not valid YAML"),
        ("hearsay: 3", "format 3"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


@pytest.mark.parametrize("text", ["", "train: {epochs: 3}\nprepare: {split: 0.2}\nencoder: {layers: 2}"])
def test_another_projects_file_is_not_read_as_ours(tmp_path, text):
    assert load(tmp_path, text) == params.load()


@pytest.fixture
def history(monkeypatch):
    monkeypatch.setattr(migrations, "REMOVED", ["moments.colour", "standby"])
    monkeypatch.setattr(migrations, "OLD_DEFAULTS", {"moments.top": 7})


@pytest.mark.parametrize("mark", ["", "hearsay: 1\n", "hearsay: '1'\n"])
def test_an_old_file_loses_what_has_gone_and_keeps_what_was_chosen(tmp_path, history, caplog, mark):
    loaded = load(tmp_path, mark + "moments: {colour: red, top: 7, window: 1h}\nstandby: {wait: {seconds: 3}}")
    assert (loaded.moments.top, loaded.moments.window) == (10, "1h")
    removed, replaced = caplog.messages
    assert "moments.colour, standby.wait.seconds" in removed and "moments.top" in replaced
    assert load(tmp_path, mark + "moments: {top: 8}").moments.top == 8


def test_an_old_default_stays_where_it_was_chosen(tmp_path, history, caplog):
    assert load(tmp_path, "hearsay: 2\nmoments: {top: 7}").moments.top == 7
    assert params.load(None, {"moments.top": 7}).moments.top == 7
    assert not caplog.messages


def test_an_option_that_has_gone_is_ignored_with_a_note(history, caplog):
    assert params.load(None, {"standby": {"wait": 3}, "moments.colour": "blue", "moments.top": 4}).moments.top == 4
    assert "standby.wait, moments.colour" in caplog.text
