"""Changing a simulation while it runs, and reading what is not a state."""

from collections.abc import Callable

import numpy as np
import pytest

from pulsefield import Simulation

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def empty(rule: str, edges: str = "torus") -> Simulation:
    return Simulation(rule=rule, size=20, start="empty", edges=edges, backend="cpu")


def test_an_edit_does_not_replay_the_draws() -> None:
    def grown(edits: bool) -> Simulation:
        field = Simulation(rule="x [1%] :A\n", size=100, start="empty", backend="cpu")
        for _ in range(100):
            field.advance()
            if edits:
                field.set_cells(field.cells())
        return field

    edited = grown(edits=True)
    assert (edited.step, edited.digest()) == (100, grown(edits=False).digest())
    assert edited.counts()["population"] == pytest.approx(10_000 * (1 - 0.99**100), abs=200)


def test_edits_are_part_of_the_history() -> None:
    life = empty("Life")
    life.advance(3)
    life.set_cells(GLIDER, at=(5, 6))
    life.advance(4)
    assert life.live_cells().tolist() == [[7, 7], [8, 8], [6, 9], [7, 9], [8, 9]]
    life.set_rule("B/S")
    life.seek(9)
    assert (life.rule, life.counts()["population"]) == ("B/S", 0)
    assert life.undo()
    assert (life.step, life.rule, life.counts()["population"]) == (7, "B3/S23", 5)
    assert life.redo()
    life.seek(2)
    assert life.live_cells().shape == (0, 2)


@pytest.mark.parametrize("rule", ["Life", "life"])
@pytest.mark.parametrize("turn", [0, 90, 180, -90])
def test_any_input_is_pasted_and_turned(rule: str, turn: int) -> None:
    for mirror in [False, True]:
        life = empty(rule)
        life.paste(b"bo$2bo$3o!", at=(4, 9), turn=turn, mirror=mirror)
        expected = np.rot90(np.fliplr(GLIDER) if mirror else np.array(GLIDER), -turn // 90)
        assert np.array_equal(life.cells()[9:12, 4:7], expected)
    life.paste("xs4_33", at=(19, 19))
    assert life.cells()[[0, 0, 19, 19], [0, 19, 0, 19]].all()


def test_a_refused_edit_changes_nothing() -> None:
    life = empty("Life", edges="dead")
    life.paste("xs4_33", at=(1, 1))
    before = life.digest()
    refused: list[tuple[Callable[[], None], str]] = [
        (lambda: life.paste("xs4_33", at=(19, 0)), "do not lie within"),
        (lambda: life.paste("xs4_33", turn=45), "multiple of 90"),
        (lambda: life.set_cells([[2]]), "states 0 to 1"),
        (lambda: life.set_cells(GLIDER, at=(18, 0)), "do not lie within"),
        (lambda: life.set_rule("pulse"), "cannot take over"),
        (lambda: life.set_rule("Life:T9,9"), "a suffix"),
        (lambda: life.set_well(1, 1), "cannot hold"),
        (lambda: life.set_link(1, 1, (1, 0)), "cannot hold"),
        (lambda: life.reshape(8, "torus"), "cut off"),
    ]
    for edit, cause in refused:
        with pytest.raises(ValueError, match=cause):
            edit()
        assert life.digest() == before


def test_a_field_goes_on_under_another_family_and_in_another_shape() -> None:
    life = empty("life")
    life.set_cells(GLIDER, at=(9, 9))
    life.advance(4)
    life.set_rule("B36/S23")
    life.reshape((40, 30), "dead")
    life.advance(4)
    assert (life.step, life.worlds, life.bounds()) == (8, [(40, 30)], (21, 16, 3, 3))


def test_wells_links_and_wormholes_are_read_and_set() -> None:
    pulse = empty("pulse")
    pulse.set_well(3, 4)
    pulse.set_cells(np.full((20, 20), 5))
    assert pulse.wells().tolist() == [[3, 4]]

    field = empty("!states L W w\n!name L link\n!links L\n!wormhole W w\nL %_W :L\n")
    assert field.states == ["x", "link", "W", "w"]
    field.add_wormhole((0, 5, 5), (0, 12, 12))
    field.set_cells([[1]], at=(2, 5))
    field.set_link(2, 5, (3, 0), (0, 1))
    field.set_cells(field.cells())
    assert field.wormholes() == [((0, 5, 5), (0, 12, 12))]
    assert field.links() == [(2, 5, (3, 0), (0, 1))]


def test_a_cell_is_explained() -> None:
    assert "is born" in Simulation(rule="Life", cells=np.pad(GLIDER, 2)).explain(2, 3)


def test_an_error_tells_its_place_and_its_setting() -> None:
    with pytest.raises(ValueError, match="line 2") as in_file:
        Simulation(b"x = 3, y = 1\n3o%!")
    assert vars(in_file.value) == {"file": "input", "line": 2, "setting": None}
    for start in ["sparks:99", "spark"]:
        with pytest.raises(ValueError, match="spark") as in_setting:
            Simulation(size=4, start=start)
        assert vars(in_setting.value)["setting"] == "start"


def test_any_rectangle_of_the_plane_can_be_read() -> None:
    life = empty("Life", "open")
    life.set_cells(GLIDER, at=(-1_000_000, 5))
    assert life.cells(area=(-1_000_000, 6, 4, 2)).tolist() == [[0, 0, 1, 0], [1, 1, 1, 0]]
    with pytest.raises(ValueError, match="20x20"):
        empty("Life").cells(area=(19, 0, 2, 1))


def test_a_rule_that_is_only_named_pulse_has_no_counts_of_the_pulse_rule() -> None:
    namesake = empty("@RULE Pulse\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n")
    assert (namesake.rule, namesake.counts()) == ("Pulse", {"population": 0, "states": {}})
