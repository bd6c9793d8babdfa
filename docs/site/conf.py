"""Sphinx's settings for `make site`. Its source folder is the repository's root."""

import os
import re

from sphinx.application import Sphinx

import volery

project = "Volery"
release = volery.__version__
html_title = f"Volery {release}"
html_theme = "furo"
html_show_copyright = False
html_copy_source = False

extensions = [
    "myst_parser",
    "sphinx_external_toc",
    "breathe",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinxcontrib.programoutput",
]
include_patterns = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs/**"]
exclude_patterns = ["build", ".git", "**/node_modules"]
external_toc_path = "docs/site/contents.yml"

myst_heading_anchors = 3
default_role = "code"
highlight_language = "none"
suppress_warnings = ["misc.highlighting_failure"]  # Pygments knows only Godot 3's GDScript.
breathe_projects = {"volery": os.environ["DOXYGEN_XML"]}
breathe_default_project = "volery"
autodoc_member_order = "bysource"
autodoc_typehints = "signature"
napoleon_use_ivar = True


def link_to_copy(_app: object, _name: str, source: list[str]) -> None:
    """Links that leave the manual become downloads, which Sphinx doesn't do for Markdown files."""
    source[0] = re.sub(r"\]\(([./]*src/\S+\.md)\)", r"](path:\1)", source[0])


def setup(app: Sphinx) -> None:
    app.connect("source-read", link_to_copy)
