"""Small tables, and ways to look at what is read from them."""

from lifelong.datasets.table import Table

CLEAN = """\
shop,price,day,revenue
北京,1.5,mon,10.25
Köln,2.5,tue,12
北京,0.5,tue,9.5
NA,3,mon,7
Köln,4.25,mon,-1
"""


def csv(**columns):
    """A file's text, from each column's cells."""
    rows = zip(*columns.values(), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in [columns, *rows])


def shops(**columns):
    """Twelve rows in three shops, with any further columns."""
    revenue = [n * n % 13 + 0.5 for n in range(12)]
    return csv(**{"shop": "AAAABBBBCCCC", **columns, "revenue": columns.get("revenue", revenue)})


def table(path, **options):
    options = {"task_column": "shop", "target": "revenue", "shuffle": False} | options
    return Table(path=path, **options)


def load(path, seed=0, **options):
    return table(path, **options).load(seed)


def content(stream):
    tasks = stream.read(0, len(stream.sizes))
    return stream.names, list(stream.sizes), tasks.features.tolist(), tasks.targets.tolist()


def notes(stream):
    return " ".join(stream.notes)
