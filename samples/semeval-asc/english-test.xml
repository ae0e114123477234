<?xml version="1.0" encoding="UTF-8"?>
<!-- Invented sentences, model-labelled. -->
<asc lang="en" split="test">
<sentence>The bus <SELECTOR sid="s23">arrived</SELECTOR> at the <TARGET id="t23">station</TARGET> half empty.
<CompLink cid="cid23" compType="SELECTION" selector_id="s23" relatedToTarget="t23" sourceType="LOCATION" targetType="LOCATION"/>
</sentence>
<sentence>He <SELECTOR sid="s24">arrives</SELECTOR> at every <TARGET id="t24">meeting</TARGET> with a cake.
<CompLink cid="cid24" compType="COERCION" selector_id="s24" relatedToTarget="t24" sourceType="EVENT" targetType="LOCATION"/>
</sentence>
<sentence>The organisers <SELECTOR sid="s25">cancelled</SELECTOR> the <TARGET id="t25">race</TARGET> at dawn.
<CompLink cid="cid25" compType="SELECTION" selector_id="s25" relatedToTarget="t25" sourceType="EVENT" targetType="EVENT"/>
</sentence>
<sentence>Snow forced them to <SELECTOR sid="s26">cancel</SELECTOR> the morning <TARGET id="t26">ferry</TARGET>.
<CompLink cid="cid26" compType="COERCION" selector_id="s26" relatedToTarget="t26" sourceType="ARTIFACT" targetType="EVENT"/>
</sentence>
<sentence>The twins <SELECTOR sid="s27">finished</SELECTOR> the <TARGET id="t27">match</TARGET> in the dark.
<CompLink cid="cid27" compType="SELECTION" selector_id="s27" relatedToTarget="t27" sourceType="EVENT" targetType="EVENT"/>
</sentence>
<sentence>They <SELECTOR sid="s28">finished</SELECTOR> the garden <TARGET id="t28">wall</TARGET> last week.
<CompLink cid="cid28" compType="COERCION" selector_id="s28" relatedToTarget="t28" sourceType="ARTIFACT" targetType="EVENT"/>
</sentence>
<sentence>Have you <SELECTOR sid="s29">finished</SELECTOR> that <TARGET id="t29">novel</TARGET> yet?
<CompLink cid="cid29" compType="COERCION" selector_id="s29" relatedToTarget="t29" sourceType="DOCUMENT" targetType="EVENT"/>
</sentence>
<sentence>Her lawyer <SELECTOR sid="s30">denies</SELECTOR> the <TARGET id="t30">claim</TARGET> entirely.
<CompLink cid="cid30" compType="SELECTION" selector_id="s30" relatedToTarget="t30" sourceType="PROPOSITION" targetType="PROPOSITION"/>
</sentence>
<sentence>The ministry <SELECTOR sid="s31">denied</SELECTOR> the <TARGET id="t31">explosion</TARGET> for a week.
<CompLink cid="cid31" compType="COERCION" selector_id="s31" relatedToTarget="t31" sourceType="EVENT" targetType="PROPOSITION"/>
</sentence>
<sentence>I <SELECTOR sid="s32">hear</SELECTOR> a strange <TARGET id="t32">noise</TARGET> at night.
<CompLink cid="cid32" compType="SELECTION" selector_id="s32" relatedToTarget="t32" sourceType="SOUND" targetType="SOUND"/>
</sentence>
<sentence>She <SELECTOR sid="s33">heard</SELECTOR> the school <TARGET id="t33">bell</TARGET> and ran.
<CompLink cid="cid33" compType="COERCION" selector_id="s33" relatedToTarget="t33" sourceType="ARTIFACT" targetType="SOUND"/>
</sentence>
<sentence>The neighbours <SELECTOR sid="s34">heard</SELECTOR> the <TARGET id="t34">party</TARGET> until three.
<CompLink cid="cid34" compType="COERCION" selector_id="s34" relatedToTarget="t34" sourceType="EVENT" targetType="SOUND"/>
</sentence>
</asc>
