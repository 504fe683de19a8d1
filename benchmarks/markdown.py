"""The benchmarks print their results as Markdown tables, ready for docs/benchmarks.md."""


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|" + "---|" * len(titles), flush=True)


def print_row(*cells: object) -> None:
    padded = [" " if cell == "" else f" {cell} " for cell in cells]
    print(f"|{'|'.join(padded)}|", flush=True)
