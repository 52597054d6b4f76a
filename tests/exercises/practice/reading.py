"""A problem as its reader sees it: the printed words, numbers and picture, and nothing else."""

import re
from xml.etree import ElementTree

import numpy as np

from glmlib.exercises.problems.blocks import Plot, Printout, Table, as_text


def numbers_in(text):
    return [float(found) for found in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


class Printed:
    def __init__(self, problem):
        blocks = problem.question
        self.text = " ".join(as_text(block) for block in blocks if isinstance(block, str))
        self.numbers = numbers_in(self.text)
        self.rows = [row for b in blocks if isinstance(b, Table) for row in b.cells()[1:]]
        self.printout = "".join(block.text() for block in blocks if isinstance(block, Printout))
        self.svg = "".join(block.svg for block in blocks if isinstance(block, Plot))

    def __contains__(self, words):
        return words in self.text

    def find(self, pattern):
        return re.search(pattern, self.text)[1]

    def column(self, place=1):
        return np.array([numbers_in(row[place])[0] for row in self.rows])

    def row(self, label):
        return [numbers_in(cell)[0] for row in self.rows if row[0] == label for cell in row[1:]]

    def curves(self):
        """The x and y of each curve on a grid, in the units that its ticks give."""
        texts = re.findall(r'<text x="(\d+)" y="(\d+)">([−\d.]+)<', self.svg)
        x, y, values = np.array([numbers_in(" ".join(text)) for text in texts]).T
        below = y == y.max()
        across = np.polyfit(x[below], values[below], 1)
        up = np.polyfit(4 - y[~below], values[~below], 1)  # a label's foot is 4 below its line
        return [(np.polyval(across, x), np.polyval(up, y)) for x, y in self.lines()]

    def dots(self):
        """The x and y of each dot, in pixels, with y upwards."""
        x, y = np.array(re.findall(r"M(\d+),(\d+)h0", self.svg), dtype=float).T
        return x, -y

    def lines(self):
        """The same for each line."""
        lines = ElementTree.fromstring(self.svg).iter("polyline")
        return [
            np.reshape(numbers_in(line.get("points")), (-1, 2)).T * [[1], [-1]] for line in lines
        ]
