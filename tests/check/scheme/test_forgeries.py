"""Each forged proof fails at the step that is false."""

import dataclasses
from fractions import Fraction
from functools import cache

import pytest
from designs import (
    DHL,
    EXAMPLES,
    JLS,
    JOURNAL,
    PADDED,
    RIGHT,
    TEMPRANO,
    changed,
    scheme,
    temprano,
    with_gadget,
    with_section,
)
from msgspec.structs import replace

from reducer.check.scheme import check_proof
from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import Lemma, Outline, Progression, Weighing
from reducer.check.scheme.heights import Heights
from reducer.check.scheme.stretches import Steps
from reducer.formats.refutation import DeadWindow, Split
from reducer.prove import prove
from reducer.schemes import Affine, Gadget, Part
from reducer.tetris import RULES, Variant

FILLED = RIGHT["padding that fills a bucket"]
LATE_MOUTH = changed(TEMPRANO, '["#.#", "4*T + 16"]', '["#..", "4*T - 12"], ["#.#", 28]', '"T + 4"', '"2*T + 1"')
"""Its shaft is wide at the top, except at the least T."""


@cache
def proof_of(text):
    conclusion = prove(scheme(text), refute=False)
    assert conclusion.answer == "proved"
    return conclusion.proof


def at(items, index, **changes):
    """The tuple with these fields of one item changed."""
    items = list(items)
    items[index] = replace(items[index], **changes)
    return tuple(items)


def unsound(text, other=None, **changes):
    """Why the sound half of the scheme's proof, so changed, fails for it or for the `other` scheme."""
    proof = proof_of(text)
    judgement = check_proof(scheme(other or text), replace(proof, sound=replace(proof.sound, **changes)))
    assert not judgement.sound and not judgement.proves
    return str(judgement.faults[0])


def incomplete(text, other=None, **changes):
    proof = proof_of(text)
    judgement = check_proof(scheme(other or text), replace(proof, complete=replace(proof.complete, **changes)))
    assert not judgement.complete and not judgement.proves
    return str(judgement.faults[-1])


@pytest.mark.parametrize(
    ("other", "fault"),
    [
        (JLS, "the gadgets: the proof has 2 parts for the bucket"),
        (PADDED, "the count: the prefix does not have as many cells"),
        (changed(TEMPRANO, "TTL", "TLT"), "the gadget lemma: it lacks a state"),
        (changed(TEMPRANO, '"T + 4"', '"T + 5"'), "the count: the queue does not have as many cells"),
        (changed(TEMPRANO, '"T + 4"', '"T + 4 + s"'), "the count: the queue does not have as many cells"),
        (changed(TEMPRANO, '"T + 4"', '"2*T + 4"'), "the count: the queue does not have as many cells"),
        (LATE_MOUTH, "the lock: the piece J can get into the shaft"),
        (changed(TEMPRANO, top='k = "4*T + 15"'), "the count: the goal does not always need all"),
        (changed(TEMPRANO, top='objective = "pieces"'), "the goal"),
        (changed(TEMPRANO, top="hold = true"), "the rules: the argument does not cover a hold"),
        (changed(TEMPRANO, "TTL", "TIL"), "the lock: the piece I can get into the shaft"),
        (changed(TEMPRANO, '"#.#"', '".##"'), "the board: no whole wall parts the bucket from the shaft"),
        (changed(TEMPRANO, '"#..# ', '".##. '), "the board: no wall parts one bucket from the next"),
        (changed(TEMPRANO, "headroom = 5", 'headroom = "s - 1"'), "the board: at some size it has no rows"),
        (changed(TEMPRANO, '[["#.#", "4*T + 16"]]', '["###", ["#.#", "4*T + 14"], "..#"]'), "the board: no whole wall"),
        (changed(TEMPRANO, '[["#.#", "4*T + 16"]]', '["###", ["#.#", "4*T + 14"], "#.."]'), "the lock: no gadget but"),
        (temprano("5", "18"), "the arithmetic: a bucket may take 3 of block"),
        (temprano("a - 1", "T"), "the queue: the count a - 1 is not always 1"),
    ],
)
def test_another_schemes_proof_does_not_show_it_sound(other, fault):
    assert unsound(TEMPRANO, other).startswith(fault)


@pytest.mark.parametrize(
    ("other", "fault"),
    [
        (changed(TEMPRANO, top='k = "4*T + 15 + s"'), "the goal: it may need more"),
        (changed(TEMPRANO, top="limit = 100000"), "the goal: the limit"),
        (changed(TEMPRANO, "headroom = 5", "headroom = 3"), "the I may have no room"),
        (changed(TEMPRANO, "headroom = 5", 'headroom = "s + 1"'), "may have no room"),
        (changed(TEMPRANO, '"J", "s"', '"L", "s"'), "the plays: step 27"),
        (changed(TEMPRANO, '"J", "s"', '"J", 2'), "the deal: the shares of bucket closers do not add up to 2"),
        (changed(TEMPRANO, 'copies = "s"', 'copies = "2*s - 1"'), "the deal: the roles of the bucket do not add up"),
        (with_gadget(TEMPRANO, '[["#.", "4*T + 16"]]'), "the deal: the roles of the gadget 3 do not add up"),
    ],
)
def test_another_schemes_proof_does_not_show_it_complete(other, fault):
    assert fault in incomplete(TEMPRANO, other)


def test_the_proof_of_a_lock_fails_for_another_key_and_for_tetrises():
    assert "in the lock" in incomplete(JOURNAL, changed(JOURNAL, '["T"]', '["S"]'))
    assert "clears rows, but not four" in incomplete(JOURNAL, changed(JOURNAL, top='objective = "tetrises"\nk = "T"'))
    assert not check_proof(scheme(DHL), proof_of(JOURNAL)).theorem


@pytest.mark.parametrize(("rules", "fault"), [("hard-drop", "can only fall"), ("20g", "the way across the top")])
def test_a_proof_does_not_hold_under_other_rules_by_naming_them(rules, fault):
    other, proof = scheme(JOURNAL).under(Variant(rules)), proof_of(JOURNAL)
    assert "written for 'instantaneous'" in check_proof(other, proof).fault
    assert fault in str(check_proof(other, replace(proof, rules=rules)).faults[-1])


def test_dead_windows_of_hard_drop_are_judged_afresh_under_freer_rules():
    judgement = check_proof(scheme(JLS).under(Variant("srs")), replace(proof_of(JLS), rules="srs"))
    assert not judgement.sound and judgement.fault.startswith("the windows")


def test_every_state_and_case_of_the_invariant_is_needed():
    sound = proof_of(TEMPRANO).sound
    (lemma,) = sound.lemmas
    for state in lemma.idle:
        fewer = tuple(each for each in lemma.idle if each != state)
        assert unsound(TEMPRANO, lemmas=at(sound.lemmas, 0, idle=fewer)).startswith("the gadget lemma: for block")
    assert "a well may begin as" in unsound(TEMPRANO, lemmas=at(sound.lemmas, 0, idle=()))
    for step, cases in enumerate(lemma.busy):
        busy = (*lemma.busy[:step], cases[:-1], *lemma.busy[step + 1 :])
        assert f"is left out of step {step}" in unsound(TEMPRANO, lemmas=at(sound.lemmas, 0, busy=busy))
    assert "it lacks a state of the bucket" in unsound(TEMPRANO, states=(*sound.states[:-1], (0, "#..# " * 9)))


def test_a_missing_window_leaves_a_state_unaccounted_for():
    windows = proof_of(TEMPRANO).sound.windows
    assert "it lacks a state" in unsound(TEMPRANO, windows=windows[1:])


def test_a_live_window_cannot_be_called_dead():
    windows, picture = proof_of(TEMPRANO).sound.windows, "####...### ####**#### ####*##### ####*##### ########## "
    for split in (None, Split((4, 8), ())):
        fault = unsound(TEMPRANO, windows=(*windows, DeadWindow("J", picture, False, split)))
        assert fault.startswith(f"the windows: in number {len(windows)}, the window is not shown dead")


def test_a_stretch_that_ends_in_two_wells_is_refused():
    sound = proof_of(TEMPRANO).sound
    (lemma,) = sound.lemmas
    busy = (*lemma.busy[:-1], (*lemma.busy[-1], (*lemma.busy[-1][-1], lemma.idle[0])))
    assert "a stretch may end in 2 wells" in unsound(TEMPRANO, lemmas=at(sound.lemmas, 0, busy=busy))


def test_a_cutoff_that_is_too_small():
    sound = proof_of(JOURNAL).sound
    for cutoff in (0, 1, max(sound.margins)):
        assert unsound(JOURNAL, cutoff=cutoff).startswith(f"the cut-off: {cutoff} rows are too few")
    assert "there is no move" in incomplete(JOURNAL, cutoff=5)
    assert incomplete(JOURNAL, cutoff=0).startswith("the cut-off: it is 0")


def test_false_outlines():
    outlines = proof_of(TEMPRANO).sound.outlines
    unit = outlines[0].units[0]
    assert "not whole units" in unsound(TEMPRANO, outlines=at(outlines, 0, units=(unit * 2,)))
    assert "no row that another lacks" in unsound(TEMPRANO, outlines=at(outlines, 0, units=(unit, "#... ")))
    for first in (Progression(28, 4), Progression(0, 8), Progression(24, 0)):
        assert "is not always" in unsound(TEMPRANO, outlines=at(outlines, 0, counts=(first, Progression(1, 0))))


def test_a_loop_cannot_be_left_out_of_a_stretch():
    lemmas = proof_of(TEMPRANO).sound.lemmas
    counts = Progression(1, 0), Progression(1, 0), Progression(1, 0)
    assert unsound(TEMPRANO, lemmas=at(lemmas, 0, counts=counts)).startswith("the queue: the count a is not always")


def test_false_sums():
    assert unsound(TEMPRANO, rests=(3,)).startswith("the arithmetic: the rests of the wells do not add up")
    assert unsound(TEMPRANO, rests=(8,)).startswith("the arithmetic: a bucket may be left with 4 gaps")
    assert unsound(FILLED, weighings=(Weighing((1, 3), (2,)),)).startswith("the arithmetic: a bucket may weigh more")
    assert unsound(FILLED, weighings=(Weighing((1, 0), (3,)),)).startswith("the arithmetic: the bounds of a weighing")


@pytest.mark.parametrize(("first", "second", "answer"), [("T", "T + 1", "proved"), ("T - 2", "T + 3", "unknown")])
def test_padding_that_can_share_a_bucket_with_numbers_fails_at_the_arithmetic(first, second, answer):
    """Two blocks of padding fill a bucket. In the second case one number can complete one, and two the other."""
    text = changed(temprano("2*a", "2*T + 3"), '"s"', '"s + 1"')
    for fillers in (first, second):
        text = with_section(text, "bucket closers", f'["J", ["TTL", "{fillers}"], "LZ"]')
    conclusion = prove(scheme(text), refute=False)
    assert (conclusion.answer, conclusion.complete) == (answer, True)
    assert conclusion.step == (None if answer == "proved" else "the arithmetic")


def test_false_layouts():
    assert unsound(TEMPRANO, prefix=-1).startswith("the format")
    assert unsound(TEMPRANO, prefix=1).startswith("the count: the prefix")
    assert unsound(TEMPRANO, wells=(1,)).startswith("the count: the prefix")
    assert unsound(TEMPRANO, wells=(7,)).startswith("the count: a well is none")
    assert unsound(TEMPRANO, lemmas=()).startswith("the gadget lemma: the lemmas must cover the numbers")


def test_every_move_is_needed():
    roles = proof_of(TEMPRANO).complete.roles
    for index in (0, len(roles[0].moves) // 2, len(roles[0].moves) - 1):
        moves = roles[0].moves[:index] + roles[0].moves[index + 1 :]
        assert "there is no move" in incomplete(TEMPRANO, roles=at(roles, 0, moves=moves))


def test_false_moves():
    roles = proof_of(JOURNAL).complete.roles
    moves = roles[0].moves
    for changes, fault in [
        ({"moves": moves[0].moves[:-1]}, "does not come to rest"),
        ({"moves": moves[0].moves + "D"}, "is blocked"),
        ({"x": -3}, "no room to stand"),
    ]:
        assert fault in incomplete(JOURNAL, roles=at(roles, 0, moves=at(moves, 0, **changes)))


def test_false_deals():
    roles = proof_of(TEMPRANO).complete.roles
    assert "not one group" in incomplete(TEMPRANO, roles=roles[::-1])
    assert "do not add up" in incomplete(TEMPRANO, roles=at(roles, 0, shares=("2", "1", "0")))
    assert "not a whole number" in incomplete(TEMPRANO, roles=at(roles, 0, copies="s - 2"))
    assert "not a whole number" in incomplete(TEMPRANO, roles=at(roles, 0, copies="a"))
    for wrong in ((), at(roles, 0, gadget=2), at(roles, 0, shares=("3", "1"))):
        assert "the roles do not match" in incomplete(TEMPRANO, roles=wrong)
    two_shafts = changed(TEMPRANO, 'name = "shaft"\nrows', 'name = "shaft"\ncopies = 2\nrows', '"T + 4"', '"2*T + 8"')
    assert "the last role is not one gadget" in incomplete(TEMPRANO, two_shafts, roles=at(roles, 1, copies="2"))


def test_half_a_proof_proves_half():
    proof = proof_of(TEMPRANO)
    sound, complete = (check_proof(scheme(TEMPRANO), replace(proof, **{half: None})) for half in ("complete", "sound"))
    assert (sound.proves, sound.sound, " rows only if the numbers" in sound.theorem) == (False, True, True)
    assert (complete.proves, complete.complete, " rows if the numbers" in complete.theorem) == (False, True, True)


def test_blocks_without_pieces_cannot_be_shown_sound_by_naming_no_well():
    """With no well there is no load to object to, and this game is won whatever the numbers are."""
    empty = changed(TEMPRANO, '["J", ["TTL", "a"], "LZ"]', '[["O", 0]]', '"s"\nrows', "0\nrows", '"J", "s"', '"J", 0')
    nothing = {"wells": (), "outlines": (), "rests": (), "states": (), "windows": (), "weighings": ()}
    fault = unsound(TEMPRANO, empty, prefix=1, lemmas=(Lemma((Progression(0, 0),), (), ()),), **nothing)
    assert fault.startswith("the count: the proof names no well")


def _wall(rows, times):
    return {"gadgets": (*scheme(TEMPRANO).gadgets, Gadget("wall", (Part(rows, times),), Affine(1)))}


@pytest.mark.parametrize(
    "changes",
    [
        {"headroom": Affine(5, T=Fraction(1, 2))},
        {"headroom": Affine(5, a=1)},
        {"limit": Affine(16, T=Fraction(9, 2))},
        {"loss": "never"},
        {"entry": "nowhere"},
        {"target_multiple": 0},
        _wall(("#",), Affine(3)),
        _wall(("#", "##"), Affine(8, T=2)),
        _wall(("x",), Affine(16, T=4)),
    ],
)
def test_a_scheme_made_in_python_that_builds_no_game_is_not_proved(changes):
    other = dataclasses.replace(scheme(TEMPRANO), **changes)
    assert check_proof(other, proof_of(TEMPRANO)).fault.startswith("the scheme:")
    assert prove(other, refute=False).theorem is None


@pytest.mark.parametrize(
    ("other", "fault"),
    [
        (changed(TEMPRANO, "each_number = true", "", '"a"', "3"), "the queue: the argument needs exactly one section"),
        (
            changed(TEMPRANO, '"#.#"', '"."', '"#..# #.## #.## ####"', '"#... .... #.## ####"'),
            "the board: no gadget has a filled cell in every row",
        ),
        (changed(TEMPRANO, '"LZ"', '"L", "Z"'), "the queue: the proof has 3 parts for a stretch that has 4"),
    ],
)
def test_a_scheme_of_another_form(other, fault):
    assert unsound(TEMPRANO, other).startswith(fault)


def test_a_rotation_system_with_a_built_in_name():
    own = dataclasses.replace(RULES["hard-drop"], summary="the same name and another table")
    fault = check_proof(scheme(TEMPRANO).under(Variant(rotation=own)), proof_of(TEMPRANO)).fault
    assert fault.startswith("the rules: the argument covers the built-in rule sets only")


def test_a_sound_half_whose_parts_do_not_match():
    sound = proof_of(TEMPRANO).sound
    (lemma,) = sound.lemmas
    for changes, fault in [
        ({"rests": ()}, "one outline and one rest for each well"),
        ({"windows": at(sound.windows, 0, leaks=True)}, "a window leaks"),
        ({"states": (*sound.states, (1, "#.# "))}, "a state belongs to no well"),
        ({"lemmas": at(sound.lemmas, 0, busy=lemma.busy[:-1])}, "steps, but the block has"),
        ({"lemmas": at(sound.lemmas, 0, idle=(*lemma.idle, len(sound.states)))}, "a state that is not listed"),
        ({"outlines": at(sound.outlines, 0, units=("#... #### ",))}, "has no rows or a solid one"),
        ({"weighings": (Weighing((1, 1), (3,)),)}, "does not have a weight for each lot"),
        ({"weighings": (Weighing((1,), (3, 3)),)}, "and a bound for each well"),
        ({"states": (*sound.states, (0, "#.# "))}, "a picture is not 4 cells wide"),
        ({"lemmas": sound.lemmas * 3}, "stay within the prefix"),
    ]:
        assert fault in unsound(TEMPRANO, **changes)


def test_stretches_that_may_be_empty_leave_a_load_unbounded():
    text = with_section(TEMPRANO, "block", '[["T", 0]]', '"s"')
    assert prove(scheme(text), refute=False).reason.startswith("the arithmetic: nothing bounds how many of padding")


def test_deals_that_cannot_be_played_one_gadget_at_a_time():
    bucket, shaft = proof_of(TEMPRANO).complete.roles
    assert "cannot be read" in incomplete(TEMPRANO, roles=(replace(bucket, copies="s +"), shaft))
    early = with_section(changed(TEMPRANO, '"T + 4"', '"T + 3"'), "bucket closers", '["I"]')
    roles = replace(bucket, shares=("3", "0", "1", "0")), replace(shaft, shares=("0", "1", "0", "T + 3"))
    assert "takes a piece before the other gadgets are full" in incomplete(TEMPRANO, early, roles=roles)
    parted = changed(TEMPRANO, 'pieces = [["I", "T + 4"]]', 'copies = "T + 4"\npieces = ["I", ["O", 0]]')
    assert "which has several parts" in incomplete(TEMPRANO, parted)


def test_a_gadget_with_two_long_runs_cannot_be_played_height_by_height():
    text = RIGHT["twice the fillers"]
    other = changed(text, '["#.#", "4*(2*T + 3) + 4"]', '["#.#", "4*T + 7"], "##.", ["#.#", "4*T + 8"]')
    outline = Outline(("#.# ",), (Progression(19, 1), Progression(1, 0), Progression(20, 1)))
    roles = at(proof_of(text).complete.roles, 1, outline=outline)
    assert "more than one run may be long" in incomplete(text, other, roles=roles)


def test_the_limits_on_steps_and_first_states():
    one, varying = scheme(TEMPRANO), Affine(s=1)
    with pytest.raises(Unproved, match="more than 10,000 steps"):
        Steps(one, [Part(("O",) * 5001, varying)], [Progression(1, 1)])
    gadget = Gadget("well", (Part(("#.",), varying),) * 14, Affine(1))
    with pytest.raises(Unproved, match="too many parts whose counts vary"):
        Heights(one, gadget, Outline(("#. ",), (Progression(0, 1),) * 14), 1)


def test_built_in_rules_that_jumped_walls_would_be_refused(monkeypatch):
    proof = proof_of(TEMPRANO)
    monkeypatch.setitem(RULES, "hard-drop", Variant(str(EXAMPLES / "rules" / "nullpomino180.toml")).rotation)
    assert check_proof(scheme(TEMPRANO), proof).fault.startswith("the rules: the argument covers the built-in")


def test_wells_that_take_one_number_each_hold_no_groups():
    single = changed(temprano("a", "T/3 + 1", 3), '"s"', '"3*s"')
    assert prove(scheme(single), refute=False).reason.startswith("the arithmetic: a bucket may take 1 of block")


def test_three_numbers_beside_some_padding_are_no_group():
    """The padding is meant for a small bucket of its own, and only a weighing shows that it goes there."""
    small = '[["#...", 4], "#..# #.## #.##", ["####", "4*T + 9"]]'
    text = changed(with_section(TEMPRANO, "block", '["JLZ"]'), '"J", "s"', '"J", "s + 1"')
    assert "may take 1 of padding, 3 of block" in unsound(with_gadget(text, small), weighings=())
