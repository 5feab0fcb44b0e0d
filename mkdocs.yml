site_name: outplay
site_description: Write a turn-based game as a Python class, and get an opponent that searches at the speed of C.
site_dir: build/site
use_directory_urls: false
theme: readthedocs
hooks: [tools/mkdocs_hooks.py]
exclude_docs: __pycache__/
not_in_nav: /examples/
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - README.md
  - Start:
      - tutorial.md
      - command-line.md
  - Write a game:
      - games.md
      - chance.md
      - secrets.md
      - compiling.md
      - balance.md
  - Get an opponent:
      - searching.md
      - levels.md
      - alpha-beta.md
      - uct.md
      - own-bots.md
  - Make it stronger:
      - training.md
      - hooks.md
      - matches.md
      - tuning.md
  - Put it in a product:
      - game-loop.md
      - web.md
      - api.md
      - shipping.md
  - Play the built-in games:
      - chess.md
      - checkers.md
      - go.md
      - pinpoint.md
      - files.md
      - engines.md
  - Learn how search works:
      - explain/README.md
      - explain/trees.md
      - explain/games.md
      - explain/alphabeta.md
      - explain/chance.md
      - explain/marking.md
      - explain/move-order.md
      - explain/table.md
      - explain/quiescence.md
      - explain/bandits.md
      - explain/uct.md
      - explain/output.md
      - explain/python.md
      - explain/json.md
      - learn.md
  - Come from another library:
      - from-easyai.md
      - from-openspiel.md
      - from-python-chess.md
  - Look something up:
      - reference.md
      - limits.md
      - benchmarks.md
      - CHANGELOG.md
  - Work on outplay:
      - CONTRIBUTING.md
      - architecture.md
      - source-to-machine-code.md
