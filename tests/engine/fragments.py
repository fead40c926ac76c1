"""A stock of small exercises that leave state behind, from which the oracle's notebooks are put together.

They share their names on purpose. Many tests end in `state(...)`, a number made from the notebook's values,
so that any difference in those shows in the points.
"""

from dataclasses import dataclass

OPENING = """import zlib
def state(*values):
    return zlib.crc32(repr(values).encode()) % 1000 / 1000
items, total = [3, 1, 2], 0"""

FILES = {
    "shop.py": "PRICES = {'tea': 2}\ndef price(name):\n    return PRICES[name]\nclass Basket:\n    size = 1\n",
    "lib/tables.py": "ROWS = [1, 2]\n",
    "data/rows.txt": "4 5 6\n",
    "count.sh": "#!/bin/sh\necho 7\n",
}


@dataclass(frozen=True)
class Exercise:
    answers: list[str]  # the first is the model
    visible: str
    hidden: str
    before: str = ""  # a given cell above the answer
    after: str = ""  # and one below the test


EXERCISES = [
    # Mutation
    Exercise(
        ["def wrap(x):\n    return [x]", "def wrap(x, acc=[]):\n    acc.append(x)\n    return acc"],
        "assert wrap(1)[-1] == 1",
        "state(wrap(2), wrap(3))",
    ),
    Exercise(
        ["ordered = sorted(items)", "items.sort()\nordered = items", "ordered = items[::-1]"],
        "assert len(ordered) == len(items)",
        "ordered.append(9)\nstate(items, ordered)",
        after="items.append(len(items))",
    ),
    Exercise(
        ["w = np.ones(3)", "w = np.ones(3) * 2", "w = np.ones(3); big = np.ones(5_000_000)"],
        "assert w.shape == (3,)",
        "assert w.sum() == 3",
        before="import numpy as np",
        after="w /= 2",
    ),
    Exercise(
        ["def add(x):\n    global total\n    total += x", "def add(x):\n    items.append(x)"],
        "add(1)",
        "add(10)\nstate(total, items)",
    ),
    Exercise(
        ["squares = [1, 4]", "squares = [1, 2]"], "", "got, squares = squares, [1, 4]\nassert got == [1, 4]"
    ),
    Exercise(["both = sum(squares)", "both = 5", "both = len(squares)"], "", "state(both, squares)"),
    # Redefinition
    Exercise(
        ["def scale(x):\n    return 3 * x", "scale = lambda x: x", "del scale", "pass"],
        "assert scale(0) == 0",
        "assert scale(2) == 6",
        before="def scale(x):\n    return 2 * x",
        after="def scale(x):\n    return -x",
    ),
    Exercise(
        ["from math import pow", "pow = lambda a, b: float(a ** b)", "pass"],
        "assert pow(2, 3) == 8",
        "assert isinstance(pow(2, 3), float)",
    ),
    Exercise(["total = 5", "total += 5", "del total", "items = total = 5"], "", "state(total, items)"),
    Exercise(
        ["from numpy import *", "pass"], "assert max([1, 2]) == 2", "state(round(2.567, 1), sum([[1], [2]]))"
    ),
    # Files
    Exercise(
        [
            "def save(x):\n    with open('log', 'a') as file:\n        file.write(str(x))",
            "def save(x):\n    with open('log', 'w') as file:\n        file.write(str(x))",
            "log = open('log', 'a')\ndef save(x):\n    log.write(str(x))",
        ],
        "save(1)",
        "save(2)\nstate(open('log').read())",
        after="open('log', 'a').write('later')",
    ),
    Exercise(
        [
            "def buy(x):\n    db.execute('insert into sold values (?)', [x]); db.commit()",
            "def buy(x):\n    pass",
        ],
        "buy(1)",
        "buy(2)\nstate(db.execute('select * from sold').fetchall())",
        before="import sqlite3\ndb = sqlite3.connect('shop.db')\ndb.execute('create table if not exists sold (x)')",
    ),
    Exercise(
        [
            "print(1, file=open('mine.txt', 'w'), flush=True)",
            "os.remove('rows.txt')",
            "os.chdir('..')\nos.chdir('lib')",
        ],
        "",
        "state(sorted(name for name in os.listdir() if name[0] != '_'))",
        before="import os\nos.chdir('data')",
        after="os.chdir('..')",
    ),
    Exercise(
        ["%%writefile made.py\nVALUE = 1", "%%writefile made.py\nVALUE = 2", "pass"],
        "import made",
        "state(made.VALUE)",
    ),
    Exercise(
        [
            "out = !./count.sh",
            "!printf '#!/bin/sh\\necho 8' > own.sh; chmod +x own.sh\nout = !./own.sh",
            "import os\nos.chmod('count.sh', 0o644)\nout = [os.access('count.sh', os.X_OK)]",
        ],
        "assert len(out) == 1",
        "state(list(out))",
    ),
    Exercise(
        ["saved = 1\n%store saved", "saved = 2\n%store saved", "saved = 1"],
        "del saved\n%store -r saved",
        "state(saved)",
    ),
    # Imports
    Exercise(
        ["import math\narea = math.pi", "from math import pi as area", "import cmath as math\narea = 3"],
        "assert area > 2",
        "import math\nstate(area, math.floor(area))",
    ),
    Exercise(["root = 4 ** 0.5", "import math\nroot = 2.5"], "", "state(math.isfinite(root), root)"),
    Exercise(
        [
            "shop.PRICES['tea'] = 3",
            "import importlib\nimportlib.reload(shop)",
            "import sys\ndel sys.modules['shop']\nimport shop",
        ],
        "assert shop.price('tea') > 0",
        "shop.PRICES['tea'] += 1\nstate(shop.price('tea'), isinstance(basket, shop.Basket))",
        before="import shop\nbasket = shop.Basket()",
    ),
    Exercise(
        ["import sys\nsys.path.insert(0, 'lib')\nimport tables", "from lib import tables", "import tables"],
        "tables.ROWS.append(3)",
        "state(tables.ROWS, tables.__name__)",
    ),
    Exercise(
        ["%%writefile ipywidgets.py\nMINE = 1", "pass"],
        "import ipywidgets",
        "state(hasattr(ipywidgets, 'MINE'))",
    ),
    # Generators and chance
    Exercise(
        [
            "numbers = iter(range(9))",
            "numbers = (n * n for n in items * 3)",
            "numbers = iter(range(9))\nnext(numbers)",
        ],
        "next(numbers)",
        "state(next(numbers), next(numbers))",
        after="rest = list(numbers)",
    ),
    Exercise(
        ["def draw():\n    return random.random()", "random.random()\ndraw = random.random"],
        "draw()",
        "state(draw(), draw())",
        before="import random\nrandom.seed(5)",
    ),
    # Patches
    Exercise(
        ["def twice(x):\n    return sq(x) * 2", "def twice(x):\n    return x * x * 2"],
        "assert twice(2) == 8",
        "from unittest.mock import patch\nwith patch('__main__.sq') as fake:\n    twice(2)\n    sq.assert_called()",
        before="def sq(x):\n    return x * x",
    ),
    Exercise(
        [
            "def ask():\n    return input()",
            "import builtins\nbuiltins.input = lambda: 'mine'\ndef ask():\n    return input()",
            "def ask():\n    return 'typed'",
        ],
        "from unittest.mock import patch\nwith patch('builtins.input', lambda: 'typed'):\n    assert ask() == 'typed'",
        "state(ask())",
    ),
    Exercise(
        ["import json\njson.dumps_old = 1", "import textwrap\ntextwrap.dedent = str.upper", "pass"],
        "import textwrap",
        "state(textwrap.dedent(' a'))",
    ),
    Exercise(
        [
            "def draw_line():\n    plt.plot([1, 2])\n    plt.show()",
            "def draw_line():\n    plt.plot([1], [2], 'r')",
        ],
        "plt.show = lambda: None\ndraw_line()",
        "state([(line.get_color(), len(line.get_xdata())) for line in plt.gca().lines])",
        before="import matplotlib.pyplot as plt",
    ),
    Exercise(
        ["%matplotlib agg\nplt.plot([1])", "plt.plot([1])", "plt.style.use('ggplot')\n%matplotlib inline"],
        "",
        "state(len(plt.gca().lines), plt.plot([2])[0].get_color(), plt.rcParams['figure.dpi'])",
        before="import matplotlib.pyplot as plt",
    ),
    # Classes
    Exercise(
        [
            "Pile.size = lambda self: len(self.cards)",
            "Pile.size = lambda self: 1",
            "class Pile(Pile):\n    cards = [1]",
        ],
        "Pile.cards.append(0)",
        "state(Pile().size(), pile.size())",
        before="class Pile:\n    cards = []\n    def size(self):\n        return -1\npile = Pile()",
    ),
    Exercise(
        [
            "class Point:\n    asked = 0\n    def __eq__(self, other):\n        Point.asked += 1\n"
            "        return isinstance(other, Point)",
            "import dataclasses\n@dataclasses.dataclass\nclass Point:\n    asked: int = 0",
        ],
        "assert Point() == Point()",
        "import pickle\nstate(Point.asked, type(pickle.loads(pickle.dumps(Point()))).__module__)",
    ),
    # The kernel
    Exercise(
        [
            "async def note():\n    items.append('ran')\ntask = asyncio.create_task(note())",
            "task = asyncio.ensure_future(asyncio.sleep(0))\nawait task",
            "task = asyncio.run(asyncio.sleep(0))",
        ],
        "await task",
        "state(items, task.done())",
        before="import asyncio",
    ),
    Exercise(
        [
            "import decimal\ndecimal.getcontext().prec = 3",
            "import decimal, warnings\nwarnings.simplefilter('error', UserWarning)",
        ],
        "",
        "state(decimal.Decimal(1) / 3)",
    ),
    Exercise(
        [
            "from multiprocessing import Pool\ndef cube(x):\n    return x ** 3\n"
            "with Pool(2) as pool:\n    cubes = pool.map(cube, range(4))",
            "from multiprocessing.pool import ThreadPool\ncubes = ThreadPool(2).map(abs, range(4))",
            "from concurrent.futures import ProcessPoolExecutor as Pool\n"
            "with Pool(2) as pool:\n    cubes = list(pool.map(float, range(4)))",
        ],
        "assert len(cubes) == 4",
        "state(cubes)",
    ),
    Exercise(["6 * 7", "6 * 7;", "# nothing", "%%time\n41"], "", "state(_ if _ in (41, 42) else 0, len(In))"),
    Exercise(["value = 1", "value = 2", "value = 1 / 0"], "%%time\nassert value", "assert value == 1"),
    Exercise(["value = 1", "value = 0"], "%%capture\nprint(value)", "assert value"),
    Exercise(
        ["def half(x):\n    return x / 2", "def half(x):\n    return x // 2"],
        "import traceback",
        "try:\n    assert half(3) == 1.5\nexcept AssertionError:\n    traceback.print_exc()",
    ),
]

# Cells that a student may add anywhere.
EXTRAS = [
    "%autosave 60",
    "%load_ext autoreload",
    "!echo made > log",
    "items.append(0)",
    "globals().update(total=100)",  # an assignment would be taken for a blank answer's text, and repaired
    "# a note to self",
    "1 / 0",
    "def broken(:",
    "import os; os.environ['MINE'] = '1'",
    "from __future__ import annotations",
    "%%bash\necho hello",
    "len?",
]
