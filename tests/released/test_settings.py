import msgspec

from hearsay import params


def test_a_full_copy_of_the_first_settings_file_gives_todays_defaults(released):
    """If this fails, a setting or a default has changed without its line in params/migrations.py."""
    opened, today = (params.dotted(msgspec.to_builtins(params.load(root))) for root in (released, None))
    assert opened == today
