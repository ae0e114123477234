<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="en" source="orchard">
<text id="orchard">
<sentence id="orchard.s000">
<wf lemma="the" pos="DET">The</wf>
<instance id="orchard.s000.t000" lemma="apple_tree" pos="NOUN">apple trees</instance>
<instance id="orchard.s000.t001" lemma="bloom" pos="VERB">bloomed</instance>
<instance id="orchard.s000.t002" lemma="early" pos="ADV">early</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="orchard.s001">
<wf lemma="then" pos="ADV">Then</wf>
<instance id="orchard.s001.t000" lemma="frost" pos="NOUN">frost</instance>
<instance id="orchard.s001.t001" lemma="come" pos="VERB">came</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
</text>
</corpus>
