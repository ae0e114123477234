"""The study as a Qualtrics survey file (QSF), which unlike the text import has sliders and randomisers."""

import html
import json
from collections.abc import Mapping
from itertools import count
from typing import Any

from ...model.genericity import DIMENSIONS
from ..plan import Plan
from ..stimuli import Stimulus
from .instructions import Instructions

SLIDER_MAX = 100
QsfNode = dict[str, Any]

# Qualtrics replaces these ids on import.
_SURVEY_ID, _RESPONSE_SET_ID, _OWNER_ID = (f"{prefix}_{'0' * 15}" for prefix in ("SV", "RS", "UR"))
_NULL_DATE = "0000-00-00 00:00:00"


def render_survey(
    plan: Plan, stimuli: Mapping[str, Stimulus], wording: Instructions, completion_url: str | None
) -> str:
    """Return the QSF text. Each respondent gets one batch of one task, with even presentation."""
    builder = _SurveyBuilder(plan, stimuli, wording)
    arms = [arm for task in DIMENSIONS for arm in builder.add_arms(task)]
    flow = [builder.make_embedded_data(PROLIFIC_PID=None, study=plan.study), builder.make_randomiser(arms, 1)]
    root = {
        "Type": "Root",
        "FlowID": "FL_1",
        "Flow": flow,
        "Properties": {"Count": next(builder.flow_ids) - 1},
    }
    options = {
        "BackButton": "false",
        "SaveAndContinue": "true",
        "SurveyProtection": "PublicSurvey",
        "NoIndex": "Yes",
        "SurveyExpiration": "None",
        "SurveyTermination": "Redirect" if completion_url else "DefaultMessage",
        "ProgressBarDisplay": "None",
        "PartialData": "+1 week",
        "NextButton": _escape_text(wording["page"]["next"]),
        **({"EOSRedirectURL": completion_url} if completion_url else {}),
    }
    builder.blocks[0]["Type"] = "Default"
    trash = {"Type": "Trash", "Description": "Trash / Unused Questions", "ID": f"BL_{0:015}"}
    elements = [
        _make_element("BL", "Survey Blocks", None, [*builder.blocks, trash]),
        _make_element("FL", "Survey Flow", None, root),
        _make_element("SO", "Survey Options", None, options),
        _make_element("QC", "Survey Question Count", str(len(builder.questions)), None),
        _make_element("RS", _RESPONSE_SET_ID, "Default Response Set", None),
        *(
            _make_element("SQ", question["QuestionID"], question["QuestionDescription"], question)
            for question in builder.questions
        ),
    ]
    entry = {
        "SurveyID": _SURVEY_ID,
        "SurveyName": wording["title"],
        "SurveyDescription": None,
        "SurveyOwnerID": _OWNER_ID,
        "SurveyBrandID": "",
        "DivisionID": None,
        "SurveyLanguage": wording["language"].upper(),
        "SurveyActiveResponseSet": _RESPONSE_SET_ID,
        "SurveyStatus": "Inactive",
        "CreatorID": _OWNER_ID,
        "Deleted": None,
        **dict.fromkeys(("SurveyStartDate", "SurveyExpirationDate", "SurveyCreationDate"), _NULL_DATE),
        **dict.fromkeys(("LastModified", "LastAccessed", "LastActivated"), _NULL_DATE),
    }
    return json.dumps({"SurveyEntry": entry, "SurveyElements": elements})


class _SurveyBuilder:
    """Accumulates the questions and blocks of a survey, and numbers its flow nodes."""

    def __init__(self, plan: Plan, stimuli: Mapping[str, Stimulus], wording: Instructions) -> None:
        self.plan, self.stimuli, self.wording = plan, stimuli, wording
        self.questions: list[QsfNode] = []
        self.blocks: list[QsfNode] = []
        self.flow_ids = count(2)

    def add_arms(self, task: str) -> list[QsfNode]:
        """Add the blocks of `task`, and return one flow group (a study arm) for each batch."""
        paragraphs = [*self.wording[task]["instructions"], self.wording["page"]["advice"]]
        text = "".join(f"<p>{_escape_text(paragraph)}</p>" for paragraph in paragraphs)
        instructions = self._add_question(f"about_{task}", text, QuestionType="DB", Selector="TB")
        instructions_block = self._add_block(task, [instructions])
        arms = []
        for batch_number, batch in enumerate(self.plan.batches, 1):
            flow = [self.make_embedded_data(task=task, batch=str(batch_number))]
            flow.append(self._make_flow_node("Block", ID=instructions_block))
            noun_blocks = []
            for keys in batch:
                sliders = [self._add_slider(task, key) for key in keys]
                block_id = self._add_block(f"{task}: {self.stimuli[keys[0]].noun}", sliders)
                noun_blocks.append(self._make_flow_node("Block", ID=block_id))
            flow.append(self.make_randomiser(noun_blocks, len(noun_blocks)))
            arms.append(self._make_flow_node("Group", Description=f"{task} {batch_number}", Flow=flow))
        return arms

    def make_randomiser(self, flow: list[QsfNode], subset_size: int) -> QsfNode:
        return self._make_flow_node("BlockRandomizer", SubSet=subset_size, EvenPresentation=True, Flow=flow)

    def make_embedded_data(self, **fields: str | None) -> QsfNode:
        """Return a flow node that sets `fields`. A field without a value is read from the survey's URL."""
        data = [
            {"Description": name, "Field": name, "VariableType": "String"}
            | ({"Type": "Custom", "Value": value} if value else {"Type": "Recipient"})
            for name, value in fields.items()
        ]
        return self._make_flow_node("EmbeddedData", EmbeddedData=data)

    def _make_flow_node(self, node_type: str, **settings: object) -> QsfNode:
        return {"Type": node_type, "FlowID": f"FL_{next(self.flow_ids)}", **settings}

    def _add_block(self, description: str, question_ids: list[str]) -> str:
        """Add a block that presents `question_ids` in random order, and return its id."""
        block_id = f"BL_{len(self.blocks) + 1:015}"
        randomisation = {"Advanced": {"QuestionsPerPage": 0}}
        options: QsfNode = {"BlockLocking": "false", "RandomizeQuestions": "RandomWithXPerPage"}
        block: QsfNode = {"Type": "Standard", "Description": _escape_text(description), "ID": block_id}
        block["BlockElements"] = [{"Type": "Question", "QuestionID": question} for question in question_ids]
        self.blocks.append(block | {"Options": options | {"Randomization": randomisation}})
        return block_id

    def _add_slider(self, task: str, key: str) -> str:
        stimulus, wording = self.stimuli[key], self.wording[task]
        before, noun, after = map(_escape_text, stimulus.context.collapse_whitespace())
        labels = [_escape_text(label.replace("{noun}", stimulus.noun)) for label in wording["labels"]]
        return self._add_question(
            f"{task}_{key}",
            f"{before}<strong><u>{noun}</u></strong>{after}",
            QuestionType="Slider",
            Selector="HSLIDER",
            Configuration={
                "QuestionDescriptionOption": "UseText",
                "CSSliderMin": 0,
                "CSSliderMax": SLIDER_MAX,
                "GridLines": 0,
                "SnapToGrid": False,
                "NumDecimals": "1",
                "ShowValue": False,
                "CustomStart": False,
                "NotApplicable": False,
                "MobileFirst": True,
            },
            Choices={"1": {"Display": _escape_text(wording["question"])}},
            ChoiceOrder=[1],
            Labels={str(number): {"Display": label} for number, label in enumerate(labels, 1)},
            Validation={"Settings": {"ForceResponse": "ON", "ForceResponseType": "ON", "Type": "None"}},
        )

    def _add_question(self, tag: str, text: str, **settings: object) -> str:
        """Add a question with the export tag `tag`, and return its id."""
        question_id = f"QID{len(self.questions) + 1}"
        question: QsfNode = {
            "QuestionID": question_id,
            "DataExportTag": tag,
            "QuestionDescription": tag,
            "QuestionText": text,
            "Configuration": {"QuestionDescriptionOption": "UseText"},
            "Validation": {"Settings": {"Type": "None"}},
            "Language": [],
        }
        self.questions.append(question | settings)
        return question_id


def _make_element(element_type: str, primary: str, secondary: str | None, payload: object) -> QsfNode:
    return {
        "SurveyID": _SURVEY_ID,
        "Element": element_type,
        "PrimaryAttribute": primary,
        "SecondaryAttribute": secondary,
        "TertiaryAttribute": None,
        "Payload": payload,
    }


def _escape_text(text: str) -> str:
    # Qualtrics reads ${...} as piped text.
    return html.escape(text).replace("$", "&#36;")
