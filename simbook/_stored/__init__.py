"""All that the pickles of earlier releases need, and nothing else.

``paths`` finds the classes that have moved, and ``states`` brings what they hold up to
date. The other files are old rules, by which stored models still predict.
"""
