"""A fast cellular-automaton simulator, with NumPy arrays in and out.

>>> life = Simulation(rule="B3/S23", size=64, start="soup:0.3")
>>> life.advance(100)
>>> life.cells().shape
(64, 64)

`survey` runs thousands of small worlds at once, and `census` counts what random soups leave. A wrong setting
or file raises `ValueError`, and a failure while running raises `RuntimeError`. Whatever is left out in reading or
saving a file raises a `LeftOutWarning`.
"""

from ._native import LeftOutWarning, Simulation, __version__, census, survey

__all__ = ["LeftOutWarning", "Simulation", "__version__", "census", "survey"]
