"""The man pages are the reference, so they must agree with the programs."""

import re

import pytest

from conftest import PROGRAMS


def options_in_help(text):
    """The short and long names at the start of each line of options."""
    starts = re.findall(r"^ {1,8}((?:-\w, )?--?[a-z][\w-]*)", text, re.M)
    return {name for start in starts for name in start.split(", ")}


def options_in_page(source):
    """Only those that head an entry count: a mention in passing explains nothing."""
    heads = re.findall(r"^\.It (?:Xo\n.*?^\.Xc|[^\n]*)", source, re.M | re.S)
    return {"-" + name for head in heads for name in re.findall(r"\bFl ([\w-]+)", head)}


@pytest.fixture(params=PROGRAMS)
def program(request):
    return request.param


@pytest.fixture
def help_text(phys2d, program):
    return phys2d.call(program, "--help").stdout


@pytest.fixture
def page(help_text, source_dir, program):
    return (source_dir / f"man/phys2d-{program}.1").read_text().replace("\\-", "-")


def test_the_page_explains_exactly_the_options_of_the_program(help_text, page):
    assert "--help" in options_in_help(help_text)
    assert options_in_page(page) == options_in_help(help_text)


def test_the_page_has_the_usual_sections(page):
    sections = set(re.findall(r"^\.Sh (.*)", page, re.M))
    assert {"SYNOPSIS", "DESCRIPTION", "EXIT STATUS", "EXAMPLES", "SEE ALSO"} <= sections
