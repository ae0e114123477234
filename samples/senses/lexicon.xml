<?xml version="1.0" encoding="UTF-8"?>
<!-- A made-up lexicon in the shape of an ItalWordNet export, for samples/isst. Its ids are its own. -->
<EXPORT>
<WN>
<WORD_MEANING ID="n#1" PART_OF_SPEECH="n">
  <GLOSS>piccolo centro abitato</GLOSS>
  <CONCEPTS>place, part</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="paese" SENSE="1"/><LITERAL LEMMA="borgo" SENSE="1"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="n#20" LEMMA="centro_abitato"/></RELATION>
    <RELATION TYPE="has_mero_part"><TARGET_WM ID="n#21" LEMMA="piazza"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="n#00000001" LEMMA="village"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="n#2" PART_OF_SPEECH="n">
  <GLOSS>territorio retto da un solo governo</GLOSS>
  <CONCEPTS>place, group</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="paese" SENSE="2"/><LITERAL LEMMA="nazione" SENSE="1"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="n#22" LEMMA="territorio"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="n#00000002" LEMMA="country"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="n#3" PART_OF_SPEECH="n">
  <GLOSS>la gente che vive in un piccolo centro</GLOSS>
  <CONCEPTS>human, group</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="paese" SENSE="3"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="n#23" LEMMA="gruppo"/></RELATION>
    <RELATION TYPE="has_mero_member"><TARGET_WM ID="n#24" LEMMA="paesano"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="n#00000003" LEMMA="villagers"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="n#4" PART_OF_SPEECH="n">
  <GLOSS>ritrovo in cui si celebra qualcosa</GLOSS>
  <CONCEPTS>social, dynamic</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="festa" SENSE="1"/><LITERAL LEMMA="festeggiamento" SENSE="1"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="n#25" LEMMA="incontro"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="n#00000004" LEMMA="party"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="n#5" PART_OF_SPEECH="n">
  <GLOSS>giorno in cui non si lavora</GLOSS>
  <CONCEPTS>time</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="festa" SENSE="2"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="n#26" LEMMA="giorno"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="n#00000005" LEMMA="holiday"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="n#6" PART_OF_SPEECH="n">
  <GLOSS>battente che chiude un passaggio</GLOSS>
  <CONCEPTS>artifact, object</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="porta" SENSE="1"/><LITERAL LEMMA="uscio" SENSE="1"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="n#27" LEMMA="manufatto"/></RELATION>
    <RELATION TYPE="has_mero_part"><TARGET_WM ID="n#28" LEMMA="maniglia"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="n#00000006" LEMMA="door"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="n#7" PART_OF_SPEECH="n">
  <GLOSS>telo che spinge una barca con il vento</GLOSS>
  <CONCEPTS>artifact, object</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="vela" SENSE="1"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="n#27" LEMMA="manufatto"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="n#00000007" LEMMA="sail"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="n#8" PART_OF_SPEECH="n">
  <GLOSS>intreccio di fili per pescare</GLOSS>
  <CONCEPTS>artifact, object</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="rete" SENSE="1"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="n#27" LEMMA="manufatto"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="n#00000008" LEMMA="net"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="n#9" PART_OF_SPEECH="n">
  <GLOSS>discussione pubblica fra pochi esperti</GLOSS>
  <CONCEPTS>social, dynamic, communication</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="tavola_rotonda" SENSE="1"/><LITERAL LEMMA="dibattito" SENSE="1"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="n#25" LEMMA="incontro"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="n#00000009" LEMMA="panel"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="p#1" PART_OF_SPEECH="p">
  <GLOSS>fiume che esce dal Lago Maggiore</GLOSS>
  <CONCEPTS>place, natural</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="Ticino" SENSE="1"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="belongs_to_class"><TARGET_WM ID="n#29" LEMMA="fiume"/></RELATION>
  </INTERNAL_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="v#1" PART_OF_SPEECH="v">
  <GLOSS>essere fra quelli che fanno qualcosa</GLOSS>
  <CONCEPTS>social, dynamic</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="prendere_parte" SENSE="1"/><LITERAL LEMMA="partecipare" SENSE="1"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="v#20" LEMMA="agire"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="v#00000011" LEMMA="participate"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="v#2" PART_OF_SPEECH="v">
  <GLOSS>togliere ciò che chiude</GLOSS>
  <CONCEPTS>dynamic, cause</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="aprire" SENSE="1"/><LITERAL LEMMA="schiudere" SENSE="1"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="v#21" LEMMA="muovere"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="v#00000012" LEMMA="open"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="v#3" PART_OF_SPEECH="v">
  <GLOSS>dare inizio</GLOSS>
  <CONCEPTS>dynamic, cause</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="aprire" SENSE="2"/><LITERAL LEMMA="inaugurare" SENSE="1"/></VARIANTS>
  <INTERNAL_LINKS>
    <RELATION TYPE="has_hyperonym"><TARGET_WM ID="v#20" LEMMA="agire"/></RELATION>
  </INTERNAL_LINKS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="v#00000013" LEMMA="begin"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="v#4" PART_OF_SPEECH="v">
  <GLOSS>riuscire gradito</GLOSS>
  <CONCEPTS>static, experience</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="piacere" SENSE="1"/></VARIANTS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="v#00000014" LEMMA="please"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="a#1" PART_OF_SPEECH="a">
  <GLOSS>fatto da poco</GLOSS>
  <CONCEPTS>static</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="nuovo" SENSE="1"/><LITERAL LEMMA="recente" SENSE="1"/></VARIANTS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="a#00000015" LEMMA="recent"/></RELATION></EQ_LINKS>
</WORD_MEANING>
<WORD_MEANING ID="a#2" PART_OF_SPEECH="a">
  <GLOSS>che prima non c'era</GLOSS>
  <CONCEPTS>static</CONCEPTS>
  <VARIANTS><LITERAL LEMMA="nuovo" SENSE="2"/></VARIANTS>
  <EQ_LINKS><RELATION TYPE="eq_synonym"><TARGET_WM ID="a#00000016" LEMMA="new"/></RELATION></EQ_LINKS>
</WORD_MEANING>
</WN>
</EXPORT>
