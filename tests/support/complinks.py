"""Sentences and links in CompLink markup, and helpers to write and read them."""

import corpus_tools

FENCE = 'We <SELECTOR sid="s1">finished</SELECTOR> the <TARGET id="t1">fence</TARGET>.'

NOISE = 'She <SELECTOR sid="s2">heard</SELECTOR> a <TARGET id="t2">noise</TARGET>.'


def format_link(
    number=1, comp_type="COERCION", source="ARTIFACT", target="EVENT", *, endpoints=None, extra_attributes=""
):
    selector, argument = endpoints or (f"s{number}", f"t{number}")
    return (
        f'<CompLink cid="cid{number}" compType="{comp_type}" selector_id="{selector}" '
        f'relatedToTarget="{argument}" sourceType="{source}" targetType="{target}"{extra_attributes}/>'
    )


FENCE_LINK, NOISE_LINK = format_link(), format_link(2, "SELECTION", "SOUND", "SOUND")


def write_markup(tmp_path, content, name="links.xml"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / name


def read_links(path):
    return [
        (
            *map(document.quote, spans),
            *(value for judgement in item.judgements for _, value in judgement.get_field_values()),
        )
        for document in corpus_tools.read(path)
        for _, item, spans in document.iter_anchored_items()
    ]
