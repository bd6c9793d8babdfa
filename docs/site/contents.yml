root: README
subtrees:
  - caption: Start
    maxdepth: 1
    entries:
      - file: docs/README
      - file: docs/site/demo
  - caption: Tutorials
    maxdepth: 1
    entries:
      - file: docs/tutorials/game
      - file: docs/tutorials/shot
      - file: docs/tutorials/class
      - file: docs/tutorials/experiment
  - caption: How to
    maxdepth: 1
    entries:
      - file: docs/how-to/install
      - file: docs/how-to/viewer
      - file: docs/how-to/web-page
      - file: docs/how-to/fauna
      - file: docs/how-to/obstacles
      - file: docs/how-to/walk
      - file: docs/how-to/direct
      - file: docs/how-to/models
      - file: docs/how-to/godot
      - file: docs/how-to/embed
      - file: docs/how-to/javascript
      - file: docs/how-to/python
      - file: docs/how-to/draw
      - file: docs/how-to/speed
      - file: docs/how-to/gpu
      - file: docs/how-to/save
      - file: docs/how-to/export
      - file: docs/how-to/sweeps
      - file: docs/how-to/fit
  - caption: Reference
    maxdepth: 1
    entries:
      - file: docs/reference/glossary
      - file: docs/reference/gallery
      - file: docs/reference/scene-keys
      - file: docs/reference/edits
      - file: docs/reference/tables
      - file: docs/reference/files
      - file: docs/reference/measures
      - file: docs/reference/bindings
      - file: docs/reference/limits
      - file: docs/reference/performance
      - file: docs/site/command-line
      - file: docs/site/cpp
      - file: docs/site/c
      - file: docs/site/python
  - caption: Internals
    maxdepth: 1
    entries:
      - file: docs/internals/equations
      - file: docs/internals/algorithms
      - file: docs/internals/validation
      - file: docs/internals/determinism
      - file: docs/internals/architecture
      - file: CHANGELOG
      - file: CONTRIBUTING
