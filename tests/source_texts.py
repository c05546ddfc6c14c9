"""Every sentence that the window can show, gathered from the source."""

import ast

from tests.pictures import ROOT


def source_texts():
    texts = {}
    for path in sorted([*ROOT.glob("core_models/**/*.py"), *ROOT.glob("desktop_app/**/*.py")]):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if path.parent.name != "cli" else ():
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args:
                name, first = node.func.id, node.args[0]
                is_ours = name in ("tr", "tr_noop", "Note") or (name.endswith("Error") and name != "ValueError")
                if is_ours and isinstance(first, ast.Constant):
                    texts[first.value] = None
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Meta":
                texts |= {each.value.value: None for each in node.keywords if each.arg in ("title", "description")}
    return list(texts)
