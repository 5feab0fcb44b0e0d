"""Games in files: PGN, PDN, EPD, SGF and outplay's own JSON.

A reader turns a file into `Transcript`s, which are only text. Replaying one by the rules gives a
`SavedGame`, which a writer turns back into text. `files` chooses the reader or the writer.
"""
