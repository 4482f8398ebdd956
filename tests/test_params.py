import pytest

from hearsay import InputError, params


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
        ("hearsay: 2", "format 2"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


@pytest.mark.parametrize("text", ["", "train: {epochs: 3}\nprepare: {split: 0.2}\nencoder: {layers: 2}"])
def test_another_projects_file_is_not_read_as_ours(tmp_path, text):
    assert load(tmp_path, text) == params.load()
