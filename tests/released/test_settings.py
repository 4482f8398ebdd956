from pathlib import Path

from hearsay import params


def test_a_full_copy_of_the_first_settings_file_gives_todays_defaults():
    """If this fails, a setting or a default has changed without its line in params/migrations.py."""
    assert params.load(Path(__file__).parent) == params.load()
