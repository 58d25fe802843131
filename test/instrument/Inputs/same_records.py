"""usage: same_records.py STOCK.proftext XPGO.proftext [NAME...]

Checks that both have the same names, hashes, counters and values. A NAME is left out of the
comparison of counters.
"""
import collections
import re
import sys


def read(path):
    records = {}
    for text in open(path).read().split("\n\n"):
        lines = [line for line in text.splitlines() if line[:1] not in "#:"]
        if not lines:
            continue
        name, digest, count, *rest = lines
        # Stock lists only the values that it saw, and their order is not defined.
        values = collections.Counter()
        for value, calls in re.findall(r"^(.*):(\d+)$", "\n".join(rest), re.MULTILINE):
            values[value] += int(calls)
        del values["** External Symbol **"]  # Stock leaves some of those calls out.
        records[name, digest] = (rest[:int(count)], +values)
    return records


stock, xpgo = read(sys.argv[1]), read(sys.argv[2])
assert len(stock) > 10, "too few functions to mean anything"
for key, wanted in stock.items():
    assert key in xpgo, f"{key} is missing"
    # With libstdc++ 15, stock Clang calls the library's copy of some members that xpgo inlines.
    if "basic_string" in key[0] and set(wanted[0]) == {"0"}:
        continue
    assert key[0] in sys.argv[3:] or xpgo[key] == wanted, f"{key}: {xpgo[key]}, stock has {wanted}"
names = {name for name, _ in stock}
for key in xpgo.keys() - stock.keys():
    assert key[0] in names and xpgo[key][0] == ["0"], f"{key} is no companion record"
