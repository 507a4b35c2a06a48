"""The damage table, armour and hit locations (K6 to K8, K11)."""

TOP_ROW = 20
_TABLE = (
    "NNNNNNSSSSSSSWWW",
    "NNNNNNSSSSSWWWWW",
    "NNNNNSSSSSWWWWWI",
    "NNNNNSSSSWWWWWIK",
    "NNNNSSSSSWWWWIIK",
    "NNNSSSSSWWWWIIIK",
    "NNNSSSSWWWWIIIKK",
    "NNSSSSWWWWIIIIKK",
    "NNSSSWWWWWIIIKKK",
    "NNSSSWWWWIIIIKKK",
    "NSSSWWWWIIIIKKKK",
    "NSSWWWWWIIIIKKKK",
    "SSSWWWWIIIIKKKKK",
    "SSWWWWIIIIIKKKKK",
    "SWWWWIIIIIKKKKKK",
    "WWWWIIIIIKKKKKKK",
    "WWIIIIIKKKKKKKKD",
    "WIIIIIKKKKKKKKKD",
    "IIIIIKKKKKKKKKDD",
    "IIIKKKKKKKKKKDDD",
    "IIKKKKKKKKKDDDDD",
)
RESULTS = {"N": "nothing", "S": "stunned", "W": "wounded", "I": "incapacitated", "K": "killed", "D": "destroyed"}
POINTS = {"none": 0, "W": 1, "I": 2, "K": 4}
ARMOURS = {"leather": 1, "chain": 2, "plate": 3}

HEAD, TORSO = "head", "torso"
ARMS = ("right arm", "left arm")
LEGS = ("right leg", "left leg")
LOCATIONS = (HEAD, TORSO, *ARMS, *LEGS)
_LOCATION_BY_ROLL = {
    **dict.fromkeys((3, 4, 17, 18), HEAD),
    **dict.fromkeys((5, 6, 7), "right leg"),
    8: "right arm",
    **dict.fromkeys((9, 10, 11, 12), TORSO),
    13: "left arm",
    **dict.fromkeys((14, 15, 16), "left leg"),
}


def look_up(row: int, total: int) -> str:
    return _TABLE[row][total - 3]


def effective_row(row: int, armour: int, *, bonus: int = 0, exceptional: bool = False) -> int:
    return max(0, min(TOP_ROW, row if exceptional else row + bonus - armour))


def best_armour(worn: int, hide: int, armour_skill: int, *, hide_stacks: bool = False) -> int:
    return max(worn + hide if hide_stacks else max(worn, hide), min(4, armour_skill // 5))


def location(total: int) -> str:
    return _LOCATION_BY_ROLL[total]


def level(points: int) -> str:
    return next(name for name, least in reversed(POINTS.items()) if points >= least)


def one_level_better(points: int) -> int:
    """The points of damage that are left after healing one level."""
    return POINTS[level(points)] // 2
