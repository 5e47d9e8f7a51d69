"""Dice that are known by their role in a move, so that each keeps its face however the move is judged again."""

from collections.abc import Iterable

from msgspec.structs import replace

from rollbook.dice.drawn import DrawnDice, GivenFaces
from rollbook.dice.limits import MAX_DICE
from rollbook.dice.nonces import spare_face
from rollbook.errors import Code, Refusal
from rollbook_schemas.events import DiceSource, Die, Roll
from rollbook_schemas.play import RoleDie


def is_in_part(role: str, part: str) -> bool:
    """Whether a role is this part of a move. The part `save` takes in every target's, such as `save:ogre`."""
    return part in (role, role.partition(":")[0])


class DiceByRole(DrawnDice):
    """Gives each die from the first of these that has it: the `kept` ones, the `fresh` ones, the nonce's spare ones.

    With a `part`, only that part's dice may be fresh.
    """

    def __init__(
        self,
        fresh: DrawnDice | None,
        nonce: bytes | None = None,
        kept: Iterable[RoleDie] = (),
        kept_source: DiceSource = "server",
        part: str | None = None,
        *,
        is_for_ruling: bool = False,
    ) -> None:
        super().__init__("server")
        self.fresh, self._nonce, self._kept_source, self._part = fresh, nonce, kept_source, part
        self._kept = {(die.role, die.sides, die.ordinal): die for die in kept}
        self._has_kept_any = any(not die.spare for die in self._kept.values())
        self._used: list[RoleDie] = []
        self._counts: dict[tuple[str, int], int] = {}
        self._is_for_ruling = is_for_ruling
        self._allows_unfitting_faces = self._has_run_out = False

    def allow_unfitting_faces(self) -> None:
        """From here on, typed faces that are missing or don't fit give way to spare dice, and none are too many.

        A ruling's faces must always fit, since a GM typed them, and no refusal can tell a GM a secret.
        """
        self._allows_unfitting_faces = self._nonce is not None and not self._is_for_ruling

    def of(self, role: str, most_typed: int | None = None) -> "_InRole":
        """The dice for one formula. Where unfitting faces are allowed, only `most_typed` of them take a typed face."""
        is_limited = self._allows_unfitting_faces and isinstance(self.fresh, GivenFaces)
        return _InRole(self, role, most_typed if is_limited and most_typed is not None else MAX_DICE)

    def draw(self, sides: int) -> int:
        return self.draw_for("test", sides)

    def draw_for(self, role: str, sides: int, *, may_be_fresh: bool = True) -> int:
        if len(self._used) == MAX_DICE:
            raise Refusal(f"A move may roll {MAX_DICE:,} dice.", Code.limit_reached)
        ordinal = self._counts[role, sides] = self._counts.get((role, sides), 0) + 1
        kept = self._kept.pop((role, sides, ordinal), None)
        if kept is None:
            face = self._fresh_face(role, sides) if may_be_fresh else None
        elif kept.spare:
            face = None  # the nonce gives it again
        else:
            face = kept.face
        if face is None:
            assert self._nonce is not None
            self._used.append(RoleDie(role, sides, ordinal, spare_face(self._nonce, role, sides, ordinal), spare=True))
        else:
            self._used.append(RoleDie(role, sides, ordinal, face))
        return self._used[-1].face

    def _fresh_face(self, role: str, sides: int) -> int | None:
        if not self.fresh or self._has_run_out or (self._part and not is_in_part(role, self._part)):
            return None
        is_all_typed = isinstance(self.fresh, GivenFaces) and not self.fresh.left_over
        if is_all_typed and self._is_for_ruling and self._nonce and not self._part:
            return None  # a GM need not foresee all the dice that a ruling will call for
        try:
            return self.fresh.roll(sides)
        except Refusal:
            if not self._allows_unfitting_faces:
                raise
        self._has_run_out = True
        return None

    @property
    def used(self) -> list[RoleDie]:
        return self._used

    def used_and_unused(self) -> tuple[RoleDie, ...]:
        """The dice that were used, and then the kept ones that were not."""
        return (*self._used, *(replace(die, unused=True) for die in self._kept.values() if not die.spare))

    def finish(self) -> Roll | None:
        if self.fresh and not self._allows_unfitting_faces:
            self.fresh.finish()
        sources = {self._kept_source} if self._has_kept_any else set()
        if self.fresh and self.fresh.fallen:
            sources.add(self.fresh.source)
        dice = tuple(Die(die.sides, die.face) for die in self.used_and_unused() if not die.spare)
        return Roll("table" if "table" in sources else "server", dice) if dice else None


class _InRole:
    def __init__(self, dice: DiceByRole, role: str, most_fresh: int) -> None:
        self._dice, self._role, self._fresh_left = dice, role, most_fresh

    def roll(self, sides: int) -> int:
        self._fresh_left -= 1
        return self._dice.draw_for(self._role, sides, may_be_fresh=self._fresh_left >= 0)
