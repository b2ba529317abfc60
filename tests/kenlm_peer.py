"""KenLM's programs as black boxes."""

import subprocess

from predictor.text import units


def spaced(line):
    """A line's characters as KenLM's tokens."""
    characters = units.normalise(line.strip(), "char")
    return " ".join([c if c > " " else f"<U+{ord(c):04X}>" for c in characters])


def spaced_words(line):
    """A line's words as KenLM's tokens."""
    return " ".join(units.split(units.normalise(line, "word"), "word"))


def lmplz(peers, text, arpa, order, pruned, memory="2G"):
    """The command that estimates a model; pruned, it matches `--min-count 1,1,2`."""
    files = ["--text", text, "--arpa", arpa, "-T", arpa.parent]
    prune = ["--prune", "0", "0", "1"] if pruned else []
    return [peers / "lmplz", "-o", str(order), "-S", memory, "--discount_fallback", *files, *prune]


def scores(peers, model, lines):
    """The log10 probability of each line."""
    text = "".join(f"{line}\n" for line in lines).encode()
    command = [peers / "query", "-v", "sentence", model]
    output = subprocess.run(command, input=text, capture_output=True, check=True).stdout
    return [float(row.split()[1]) for row in output.splitlines() if row.startswith(b"Total:")]


def perplexity(peers, model, lines):
    tokens = sum(len(line.encode().split()) + 1 for line in lines)
    return 10 ** (-sum(scores(peers, model, lines)) / tokens)
