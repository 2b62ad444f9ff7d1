from typing import Any

import pytest

import pulsefield


def test_a_sample_soup_has_its_object() -> None:
    columns = pulsefield.census(soups=range(50, 70))
    pulsar = columns["name"].index("pulsar")
    assert (columns["count"][pulsar], columns["samples"][pulsar]) == (1, ["apg:pulsefield_a60"])
    soup = pulsefield.Simulation(start=columns["samples"][pulsar][0])
    objects = soup.identify()["objects"]
    assert objects is not None
    assert objects[columns["apgcode"][pulsar]] == 1
    assert soup.step == 0


def test_identify_gives_up_at_its_limit() -> None:
    acorn = pulsefield.Simulation(b"bo$3bo$2o2b3o!")
    assert (acorn.identify(limit=500)["kind"], acorn.identify()["lifespan"]) == ("unknown", 5206)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"soups": range(0, 9, 2)}, "step of 1"),
        ({"soups": 1, "rule": "/2/3"}, "more than two states"),
        ({"soups": 1, "symmetry": "C3"}, "no symmetry"),
    ],
)
def test_a_wrong_census_is_refused_with_the_cause(settings: dict[str, Any], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        pulsefield.census(**settings)
