"""The page's look. Its colours, and what each means, are at the top of static/base.css."""

import gradio as gr

from nlpdemo import limits
from nlpdemo.ui.core import assets

KEPT_INPUTS = "nlpdemo-inputs"  # their key in the browser's storage, while the page reloads

_FONTS = [
    "system-ui",
    "Segoe UI",
    "PingFang SC",
    "Microsoft YaHei",
    "Noto Sans CJK SC",
    "sans-serif",
]

THEME = gr.themes.Default(
    primary_hue="violet",
    neutral_hue="slate",
    font=[gr.themes.Font(name) for name in _FONTS],
    font_mono=[gr.themes.Font(name) for name in ("ui-monospace", "Consolas", "monospace")],
).set(
    layout_gap="10px",
    button_primary_background_fill="*primary_600",
    button_primary_background_fill_hover="*primary_700",
    body_text_color_subdued="*neutral_600",
    checkbox_border_color="*neutral_400",
    checkbox_border_color_dark="*neutral_400",
    input_text_size="16px",
)


def css() -> str:
    sheets = assets.find("static/*.css")
    return "\n".join(sheet.read_text("utf-8") for sheet in sheets)


def head() -> str:
    """Each script once, as a function of the component that runs it and of Gradio's `trigger`."""
    functions = "".join(
        f"{file.stem}(element, trigger) {{\n{file.read_text('utf-8')}}},\n"
        for file in assets.find("static/*.js")
    )
    constants = f"const UPLOAD_BYTES = {limits.UPLOAD_BYTES}, KEPT_INPUTS = '{KEPT_INPUTS}';"
    return f"<script>{{ {constants} window.nlpdemo = {{\n{functions}}}; }}</script>"
