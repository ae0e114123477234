<?xml version="1.0" encoding="UTF-8"?>
<!-- Invented sentences, model-labelled. -->
<asc lang="it" split="test">
<sentence>La <TARGET id="t23">sindaca</TARGET> <SELECTOR sid="s23">accusa</SELECTOR> la vecchia giunta.
<CompLink cid="cid23" compType="SELECTION" selector_id="s23" relatedToTarget="t23" sourceType="HUMAN" targetType="HUMAN"/>
</sentence>
<sentence><TARGET id="t24">Mosca</TARGET> <SELECTOR sid="s24">annuncia</SELECTOR> una tregua.
<CompLink cid="cid24" compType="COERCION" selector_id="s24" relatedToTarget="t24" sourceType="LOCATION" targetType="HUMAN"/>
</sentence>
<sentence>L'<TARGET id="t25">altoparlante</TARGET> <SELECTOR sid="s25">avvisa</SELECTOR> i viaggiatori.
<CompLink cid="cid25" compType="COERCION" selector_id="s25" relatedToTarget="t25" sourceType="ARTIFACT" targetType="HUMAN"/>
</sentence>
<sentence><SELECTOR sid="s26">Arriviamo</SELECTOR> al <TARGET id="t26">rifugio</TARGET> prima di sera.
<CompLink cid="cid26" compType="SELECTION" selector_id="s26" relatedToTarget="t26" sourceType="LOCATION" targetType="LOCATION"/>
</sentence>
<sentence>Gli amici <SELECTOR sid="s27">raggiungono</SELECTOR> la <TARGET id="t27">festa</TARGET> a piedi.
<CompLink cid="cid27" compType="COERCION" selector_id="s27" relatedToTarget="t27" sourceType="EVENT" targetType="LOCATION"/>
</sentence>
<sentence>Anna <SELECTOR sid="s28">comincia</SELECTOR> il <TARGET id="t28">corso</TARGET> lunedì.
<CompLink cid="cid28" compType="SELECTION" selector_id="s28" relatedToTarget="t28" sourceType="EVENT" targetType="EVENT"/>
</sentence>
<sentence>Ho <SELECTOR sid="s29">completato</SELECTOR> il <TARGET id="t29">maglione</TARGET> per Natale.
<CompLink cid="cid29" compType="COERCION" selector_id="s29" relatedToTarget="t29" sourceType="ARTIFACT" targetType="EVENT"/>
</sentence>
<sentence>Il nonno <SELECTOR sid="s30">divora</SELECTOR> il <TARGET id="t30">giornale</TARGET> ogni mattina.
<CompLink cid="cid30" compType="SELECTION" selector_id="s30" relatedToTarget="t30" sourceType="DOCUMENT" targetType="DOCUMENT"/>
</sentence>
<sentence>Sara <SELECTOR sid="s31">legge</SELECTOR> <TARGET id="t31">Calvino</TARGET> in spiaggia.
<CompLink cid="cid31" compType="COERCION" selector_id="s31" relatedToTarget="t31" sourceType="HUMAN" targetType="DOCUMENT"/>
</sentence>
<sentence>Tutti hanno <SELECTOR sid="s32">letto</SELECTOR> il <TARGET id="t32">discorso</TARGET> del presidente.
<CompLink cid="cid32" compType="COERCION" selector_id="s32" relatedToTarget="t32" sourceType="EVENT" targetType="DOCUMENT"/>
</sentence>
<sentence>Nel cortile <SELECTOR sid="s33">echeggia</SELECTOR> una <TARGET id="t33">campana</TARGET>.
<CompLink cid="cid33" compType="COERCION" selector_id="s33" relatedToTarget="t33" sourceType="ARTIFACT" targetType="SOUND"/>
</sentence>
<sentence>Abbiamo <SELECTOR sid="s34">ascoltato</SELECTOR> il <TARGET id="t34">temporale</TARGET> dal letto.
<CompLink cid="cid34" compType="COERCION" selector_id="s34" relatedToTarget="t34" sourceType="EVENT" targetType="SOUND"/>
</sentence>
</asc>
