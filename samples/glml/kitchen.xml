<?xml version="1.0" encoding="UTF-8"?>
<!-- Invented sentences, model-labelled. Ids restart in each sentence, and there is no root. -->
The cook <SELECTOR sid="s1">denies</SELECTOR> the <NOUN nid="n1">theft</NOUN>.
<CompLink cid="cid1" sID="s1" relatedToNoun="n1" gramRel="dobj" compType="COERCION" sourceType="EVENT" targetType="PROPOSITION"/>

The <NOUN nid="n1">waiter</NOUN> <SELECTOR sid="s1">dropped</SELECTOR> a <NOUN nid="n2">stone</NOUN>.
<CompLink cid="cid1" sID="s1" relatedToNoun="n1" gramRel="subj" compType="SELECTION" sourceType="HUMAN" targetType="HUMAN"/>
<CompLink cid="cid2" sID="s1" relatedToNoun="n2" gramRel="dobj" compType="selection" sourceType="Physical Object" targetType="PHYSICAL_OBJECT"/>

We shared a <SELECTOR sid="s1">salty</SELECTOR> <NOUN nid="n1">supper</NOUN>.
<CompLink cid="cid1" sID="s1" relatedToNoun="n1" gramRel="mod" compType="SELECTION" sourceType="[PHYS_OBJ,EVENT]" targetType="PHYS_OBJ"/>

Stir it with the <SELECTOR sid="s1">copper</SELECTOR> <NOUN nid="n1">spoon</NOUN>.
<QLink qid="qid1" sID="s1" relatedToNoun="n1" qType="CONST"/>

The <SELECTOR sid="s1">soup</SELECTOR> <NOUN nid="n1">pot</NOUN> is on the shelf.
<QLink qid="qid1" sID="s1" relatedToNoun="n1" qType="TELIC"/>
