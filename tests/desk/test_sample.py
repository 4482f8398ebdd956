from hearsay.desk.launch import sample_source
from hearsay.evidence.checker import Checker
from hearsay.sources import read


def test_the_sample_starts_just_before_its_flood_and_has_its_evidence(shift):
    sample_source(shift.folder)
    assert f"{read(shift.folder.root / 'sample.jsonl').posts['time'].min():%d %H:%M}" > "02 05:49"
    checker = Checker.open(shift.folder, shift.params, shift.desk.champion.encoder)
    assert checker.lookup("The Highfell dam has burst above Varrowmere")["verdict"] == "likely_false"
