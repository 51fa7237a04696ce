"""Tables as CSV: exact for programs, and safe to open for spreadsheets."""

import numpy as np
import pandas as pd

_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")


def embedding_table(names: list[str], embedding: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(embedding, columns=[f"dim_{column}" for column in range(embedding.shape[1])])
    table.insert(0, "node", names)
    return table


def exact_csv(table: pd.DataFrame) -> bytes:
    return table.to_csv(index=False, lineterminator="\r\n").encode()


def spreadsheet_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers are left alone."""

    def defused(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_START) else value

    safe = table.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(defused))
    # Without the byte-order mark, Excel reads the file in the system's old code page.
    return b"\xef\xbb\xbf" + exact_csv(safe.rename(columns=defused))
