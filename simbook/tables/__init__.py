"""From a user's file or table to numbers.

``cells`` says what a cell means. The file reader, in ``reading``, and the ``columns``
behind :class:`simbook.TableEncoder` both follow it. ``frames`` takes in tables, and
``doubts`` remarks on what the user may not have intended.
"""
