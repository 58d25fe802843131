"""Makes and edits raw files, going only by docs/profile-format.md.

usage: pieces.py join OUTPUT FORM:FILE[:TIMES]...
         Takes each FILE's fingerprints, or its first shard as a whole, covered, sum, muted or
         baseline piece. A baseline belongs to the piece before it. A blank has no tag.
       pieces.py list FILE
       pieces.py start FILE NUMBER
       pieces.py set FILE NUMBER FIELD VALUE
         FIELD is one of the tag's, or FUNCTION.FIELD for one of that function's record.
       pieces.py replace FILE NUMBER OLD NEW
         Changes the first word of that piece that is OLD.
"""
import hashlib
import struct
import sys
from pathlib import Path

PAGE = 4096
TAG_MAGIC = 0x7870676f74616702
ROLES = ["", "shard", "fingerprints", "sum", "baseline", "muted"]
TAG = {"magic": (0, "Q"), "signature": (8, "Q"), "size": (16, "Q"), "baseline": (24, "Q"),
       "role": (32, "I"), "followed": (36, "I"), "records": (40, "I"), "used": (44, "I")}


class Piece:
    def __init__(self, data, start):
        self.data, self.start = data, start
        self.order = ">" if data[start] == 0xff else "<"
        self.header = struct.unpack_from(self.order + "16Q", data, start)
        self.pointer = 8 if self.header[0] == 0xff6c70726f667281 else 4
        self.record_size = 32 + 4 * self.pointer
        self.records = 128 + self.header[2]
        self.counters = self.records + self.header[3] * self.record_size + self.header[4]

    def place(self, field):
        if field in TAG:
            return self.counters - 48 + TAG[field][0], TAG[field][1]
        function, field = field.rsplit(".", 1)
        name = int.from_bytes(hashlib.md5(function.encode()).digest()[:8], "little")
        record = next(at for at in range(self.records, self.counters, self.record_size)
                      if self.read(at, "Q") == name)
        sizes = 16 + 4 * self.pointer
        offset, kind = {"name": (0, "Q"), "hash": (8, "Q"), "counters": (16, "I"),
                        "length": (sizes, "I"), "calls": (sizes + 4, "H")}[field]
        return record + offset, kind

    def read(self, offset, kind):
        return struct.unpack_from(self.order + kind, self.data, self.start + offset)[0]

    def write(self, offset, kind, value):
        struct.pack_into(self.order + kind, self.data, self.start + offset, value)

    def __getitem__(self, field):
        return self.read(*self.place(field))

    def __setitem__(self, field, value):
        self.write(*self.place(field), value)

    def copy(self):
        return Piece(self.data[self.start:self.start + self["size"]], 0)

    def cover(self, size):
        placeholder = [*self.header[:2], 0, 0, self.counters - 128, 0, size - self.counters]
        struct.pack_into(self.order + "16Q", self.data, 0, *placeholder, *[0] * 8, self.header[15])


def pieces_of(data):
    start = 0
    while start < len(data):
        if any(data[start:start + 8]):
            piece = Piece(data, start)
            yield piece
            start += piece["size"]
        else:
            start += 8


def shaped(form, path):
    found = list(pieces_of(bytearray(Path(path).read_bytes())))
    piece = next(each for each in found
                 if (each["role"] == 2) == (form == "fingerprints") and each.header[3]).copy()
    size = len(piece.data)
    piece["magic"], piece["baseline"], piece["records"], piece["used"] = TAG_MAGIC, 0, 1, 1
    piece["role"] = ROLES.index(form) if form in ROLES else 1
    if form not in ("whole", "sum", "fingerprints"):
        piece.cover(size)
    if form == "blank":
        piece.data[128:] = bytes(size - 128)
    return piece


def join(output, parts):
    forms = []
    for part in parts:
        form, path, *times = part.split(":")
        forms += [(form, shaped(form, path))] * int(times[0] if times else 1)
    with open(output, "wb") as out:
        start = 0
        for (form, piece), (following, _) in zip(forms, [*forms[1:], (None, None)]):
            stride = -(-len(piece.data) // PAGE) * PAGE
            if form != "blank":
                piece["followed"] = following is not None
                piece["baseline"] = stride if following == "baseline" else 0
            for page in range(0, stride, PAGE):
                if piece.data.count(0, page, page + PAGE) < len(piece.data[page:page + PAGE]):
                    out.seek(start + page)
                    out.write(piece.data[page:page + PAGE])
            out.truncate(start + len(piece.data))
            start += stride


def main(command, path, *rest):
    if command == "join":
        return join(path, rest)
    data = bytearray(Path(path).read_bytes())
    pieces = list(pieces_of(data))
    if command == "list":
        for piece in pieces:
            print("whole" if piece.header[3] else "covered", ROLES[piece["role"]])
        return
    piece = pieces[int(rest[0])]
    if command == "start":
        return print(piece.start)
    if command == "set":
        piece[rest[1]] = int(rest[2], 0)
    else:
        old = next(at for at in range(piece.counters, piece["size"], 8)
                   if piece.read(at, "Q") == int(rest[1], 0))
        piece.write(old, "Q", int(rest[2], 0))
    Path(path).write_bytes(data)


if __name__ == "__main__":
    main(*sys.argv[1:])
