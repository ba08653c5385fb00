"""Import and export by the command line, at two sizes."""

from benchmarks.measuring import cost_of
from benchmarks.synthetic import FOLDER, SIZES, review_of, search_export


def main() -> None:
    imports, exports = [], []
    for size in SIZES:
        (target := FOLDER / "imported.srdesk").unlink(missing_ok=True)
        imports.append(cost_of("-m", "srdesk", "import", target, search_export(size, 0.2)))
        screened = review_of(size, screened=True)
        exports.append(cost_of("-m", "srdesk", "export", screened, FOLDER / "export"))
        print(f"{size:,}: import {imports[-1]}; export {exports[-1]}", flush=True)
    print(f"import: {imports[1].cpu / imports[0].cpu:.1f} times the CPU")
    print(f"export: {exports[1].seconds / exports[0].seconds:.1f} times the time")


if __name__ == "__main__":
    main()
