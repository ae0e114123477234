<?xml version="1.0" encoding="UTF-8"?>
<!-- Invented sentences, model-labelled. -->
<asc lang="it" split="train">
<sentence>Il <TARGET id="t1">giudice</TARGET> <SELECTOR sid="s1">accusa</SELECTOR> i due fratelli.
<CompLink cid="cid1" compType="SELECTION" selector_id="s1" relatedToTarget="t1" sourceType="HUMAN" targetType="HUMAN"/>
</sentence>
<sentence><TARGET id="t2">Mosca</TARGET> <SELECTOR sid="s2">accusa</SELECTOR> i paesi vicini.
<CompLink cid="cid2" compType="COERCION" selector_id="s2" relatedToTarget="t2" sourceType="LOCATION" targetType="HUMAN"/>
</sentence>
<sentence>La <TARGET id="t3">sindaca</TARGET> <SELECTOR sid="s3">annuncia</SELECTOR> una nuova scuola.
<CompLink cid="cid3" compType="SELECTION" selector_id="s3" relatedToTarget="t3" sourceType="HUMAN" targetType="HUMAN"/>
</sentence>
<sentence><TARGET id="t4">Parigi</TARGET> ha <SELECTOR sid="s4">annunciato</SELECTOR> altri aiuti.
<CompLink cid="cid4" compType="COERCION" selector_id="s4" relatedToTarget="t4" sourceType="LOCATION" targetType="HUMAN"/>
</sentence>
<sentence>L'<TARGET id="t5">altoparlante</TARGET> <SELECTOR sid="s5">annuncia</SELECTOR> un ritardo.
<CompLink cid="cid5" compType="COERCION" selector_id="s5" relatedToTarget="t5" sourceType="ARTIFACT" targetType="HUMAN"/>
</sentence>
<sentence>Il <TARGET id="t6">portiere</TARGET> ha <SELECTOR sid="s6">avvisato</SELECTOR> tutti gli inquilini.
<CompLink cid="cid6" compType="SELECTION" selector_id="s6" relatedToTarget="t6" sourceType="HUMAN" targetType="HUMAN"/>
</sentence>
<sentence>Una <TARGET id="t7">sirena</TARGET> <SELECTOR sid="s7">avvisa</SELECTOR> gli operai.
<CompLink cid="cid7" compType="COERCION" selector_id="s7" relatedToTarget="t7" sourceType="ARTIFACT" targetType="HUMAN"/>
</sentence>
<sentence>Siamo <SELECTOR sid="s8">arrivati</SELECTOR> in <TARGET id="t8">piazza</TARGET> sotto la pioggia.
<CompLink cid="cid8" compType="SELECTION" selector_id="s8" relatedToTarget="t8" sourceType="LOCATION" targetType="LOCATION"/>
</sentence>
<sentence>Marta è <SELECTOR sid="s9">arrivata</SELECTOR> alla <TARGET id="t9">festa</TARGET> per ultima.
<CompLink cid="cid9" compType="COERCION" selector_id="s9" relatedToTarget="t9" sourceType="EVENT" targetType="LOCATION"/>
</sentence>
<sentence>Gli alpinisti <SELECTOR sid="s10">raggiungono</SELECTOR> il <TARGET id="t10">rifugio</TARGET> al tramonto.
<CompLink cid="cid10" compType="SELECTION" selector_id="s10" relatedToTarget="t10" sourceType="LOCATION" targetType="LOCATION"/>
</sentence>
<sentence>Ha <SELECTOR sid="s11">raggiunto</SELECTOR> il <TARGET id="t11">corteo</TARGET> in bicicletta.
<CompLink cid="cid11" compType="COERCION" selector_id="s11" relatedToTarget="t11" sourceType="EVENT" targetType="LOCATION"/>
</sentence>
<sentence>Domani <SELECTOR sid="s12">cominciamo</SELECTOR> il <TARGET id="t12">viaggio</TARGET> verso sud.
<CompLink cid="cid12" compType="SELECTION" selector_id="s12" relatedToTarget="t12" sourceType="EVENT" targetType="EVENT"/>
</sentence>
<sentence>La nonna ha <SELECTOR sid="s13">cominciato</SELECTOR> un altro <TARGET id="t13">maglione</TARGET>.
<CompLink cid="cid13" compType="COERCION" selector_id="s13" relatedToTarget="t13" sourceType="ARTIFACT" targetType="EVENT"/>
</sentence>
<sentence>Ha <SELECTOR sid="s14">completato</SELECTOR> il <TARGET id="t14">corso</TARGET> in tre mesi.
<CompLink cid="cid14" compType="SELECTION" selector_id="s14" relatedToTarget="t14" sourceType="EVENT" targetType="EVENT"/>
</sentence>
<sentence>Gli operai <SELECTOR sid="s15">completano</SELECTOR> il <TARGET id="t15">ponte</TARGET> entro maggio.
<CompLink cid="cid15" compType="COERCION" selector_id="s15" relatedToTarget="t15" sourceType="ARTIFACT" targetType="EVENT"/>
</sentence>
<sentence>Luca <SELECTOR sid="s16">legge</SELECTOR> il <TARGET id="t16">giornale</TARGET> al bar.
<CompLink cid="cid16" compType="SELECTION" selector_id="s16" relatedToTarget="t16" sourceType="DOCUMENT" targetType="DOCUMENT"/>
</sentence>
<sentence>A scuola abbiamo <SELECTOR sid="s17">letto</SELECTOR> <TARGET id="t17">Dante</TARGET> per un anno.
<CompLink cid="cid17" compType="COERCION" selector_id="s17" relatedToTarget="t17" sourceType="HUMAN" targetType="DOCUMENT"/>
</sentence>
<sentence>Ho <SELECTOR sid="s18">letto</SELECTOR> l'<TARGET id="t18">intervista</TARGET> in treno.
<CompLink cid="cid18" compType="COERCION" selector_id="s18" relatedToTarget="t18" sourceType="EVENT" targetType="DOCUMENT"/>
</sentence>
<sentence>Da ragazza <SELECTOR sid="s19">divorava</SELECTOR> <TARGET id="t19">Calvino</TARGET> di nascosto.
<CompLink cid="cid19" compType="COERCION" selector_id="s19" relatedToTarget="t19" sourceType="HUMAN" targetType="DOCUMENT"/>
</sentence>
<sentence><SELECTOR sid="s20">Ascoltiamo</SELECTOR> la <TARGET id="t20">musica</TARGET> a basso volume.
<CompLink cid="cid20" compType="SELECTION" selector_id="s20" relatedToTarget="t20" sourceType="SOUND" targetType="SOUND"/>
</sentence>
<sentence>Il nonno <SELECTOR sid="s21">ascolta</SELECTOR> la <TARGET id="t21">radio</TARGET> in cucina.
<CompLink cid="cid21" compType="COERCION" selector_id="s21" relatedToTarget="t21" sourceType="ARTIFACT" targetType="SOUND"/>
</sentence>
<sentence>Nella valle <SELECTOR sid="s22">echeggia</SELECTOR> uno <TARGET id="t22">sparo</TARGET>.
<CompLink cid="cid22" compType="COERCION" selector_id="s22" relatedToTarget="t22" sourceType="EVENT" targetType="SOUND"/>
</sentence>
</asc>
