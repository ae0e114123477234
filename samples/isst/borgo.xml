<?xml version="1.0" encoding="UTF-8"?>
<!-- ISST word senses -->
<corpus lang="it">
<text id="borgo">
<s id="borgo.s1">Ieri tutto il <head id="borgo.mw_4">paese</head> ha <head id="borgo.mw_6" sats="borgo.mw_8" lemma="prendere" pos="V">preso</head> volentieri <sat id="borgo.mw_8">parte</sat> alla <head id="borgo.mw_10">festa</head> sul <head id="borgo.mw_12">Ticino</head> .</s>
<s id="borgo.s2">Il <head id="borgo.mw_15" lemma="dott." pos="S">dott.</head> Neri , detto <head id="borgo.mw_19" lemma="Baffo" pos="SP">Baffo</head> , ha <head id="borgo.mw_22">aperto</head> la <head id="borgo.mw_24">porta</head> a un <head id="borgo.mw_27">nuovo</head> <head id="borgo.mw_28" lemma="sponsor" pos="S">sponsor</head> .</s>
<s id="borgo.s3">I <head id="borgo.mw_31" lemma="Barcaioli" pos="SP">Barcaioli</head> hanno <head id="borgo.mw_33" lemma="cazzare" pos="V">cazzato</head> la <head id="borgo.mw_35">vela</head> davanti a una <head id="borgo.mw_39" lemma="casetta" pos="S">casetta</head> <head id="borgo.mw_40" lemma="instagrammabile" pos="A">instagrammabile</head> .</s>
<s id="borgo.s4">In <head id="borgo.mw_43" lemma="fondo" pos="S">fondo</head> la <head id="borgo.mw_45" sats="borgo.mw_46" lemma="tavola" pos="S">tavola</head> <sat id="borgo.mw_46">rotonda</sat> è <head id="borgo.mw_48">piaciuta</head> anche in <head id="borgo.mw_51" lemma="rete" pos="S">rete</head> .</s>
</text>
<answer head="borgo.mw_4" senseid="paese.S.1"/>
<answer head="borgo.mw_4" senseid="paese.S.3"/>
<answer head="borgo.mw_6" senseid="prendere parte.V.1"/>
<answer head="borgo.mw_10" senseid="festa.S.1"/>
<answer head="borgo.mw_12" senseid="Ticino.SP.1"/>
<answer head="borgo.mw_15" senseid="" reason="abbreviation"/>
<answer head="borgo.mw_19" senseid="" reason="nickname"/>
<answer head="borgo.mw_22" senseid="aprire.V.1" compromise="yes"/>
<answer head="borgo.mw_24" senseid="porta.S.1" compromise="yes"/>
<answer head="borgo.mw_27" senseid="nuovo.A.2" discussion="yes"/>
<answer head="borgo.mw_28" senseid="" reason="foreign-word"/>
<answer head="borgo.mw_31" senseid="" reason="human-group"/>
<answer head="borgo.mw_33" senseid="" reason="jargon"/>
<answer head="borgo.mw_35" senseid="vela.S.1"/>
<answer head="borgo.mw_39" senseid="" reason="evaluative-suffix"/>
<answer head="borgo.mw_40" senseid="" reason="neologism"/>
<answer head="borgo.mw_43" senseid="" reason="locution"/>
<answer head="borgo.mw_45" senseid="tavola rotonda.S.1"/>
<answer head="borgo.mw_48" senseid="piacere.V.1"/>
<answer head="borgo.mw_51" senseid="" reason="missing-sense"/>
</corpus>
