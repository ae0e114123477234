<?xml version="1.0" encoding="UTF-8"?>
<!-- Invented sentences, model-labelled. -->
<asc lang="en" split="train">
<sentence>The cyclists <SELECTOR sid="s1">arrived</SELECTOR> at the <TARGET id="t1">village</TARGET> before dusk.
<CompLink cid="cid1" compType="SELECTION" selector_id="s1" relatedToTarget="t1" sourceType="LOCATION" targetType="LOCATION"/>
</sentence>
<sentence>A parcel <SELECTOR sid="s2">arrives</SELECTOR> at the <TARGET id="t2">station</TARGET> every Friday.
<CompLink cid="cid2" compType="SELECTION" selector_id="s2" relatedToTarget="t2" sourceType="LOCATION" targetType="LOCATION"/>
</sentence>
<sentence>We <SELECTOR sid="s3">arrived</SELECTOR> at the <TARGET id="t3">wedding</TARGET> an hour late.
<CompLink cid="cid3" compType="COERCION" selector_id="s3" relatedToTarget="t3" sourceType="EVENT" targetType="LOCATION"/>
</sentence>
<sentence>Guests were still <SELECTOR sid="s4">arriving</SELECTOR> at the <TARGET id="t4">party</TARGET> at midnight.
<CompLink cid="cid4" compType="COERCION" selector_id="s4" relatedToTarget="t4" sourceType="EVENT" targetType="LOCATION"/>
</sentence>
<sentence>The club <SELECTOR sid="s5">cancelled</SELECTOR> the <TARGET id="t5">match</TARGET> because of fog.
<CompLink cid="cid5" compType="SELECTION" selector_id="s5" relatedToTarget="t5" sourceType="EVENT" targetType="EVENT"/>
</sentence>
<sentence>She may <SELECTOR sid="s6">cancel</SELECTOR> the <TARGET id="t6">meeting</TARGET> if nobody replies.
<CompLink cid="cid6" compType="SELECTION" selector_id="s6" relatedToTarget="t6" sourceType="EVENT" targetType="EVENT"/>
</sentence>
<sentence>They <SELECTOR sid="s7">cancelled</SELECTOR> the <TARGET id="t7">party</TARGET> after the storm.
<CompLink cid="cid7" compType="SELECTION" selector_id="s7" relatedToTarget="t7" sourceType="EVENT" targetType="EVENT"/>
</sentence>
<sentence>The company <SELECTOR sid="s8">cancelled</SELECTOR> the last <TARGET id="t8">train</TARGET> to the coast.
<CompLink cid="cid8" compType="COERCION" selector_id="s8" relatedToTarget="t8" sourceType="ARTIFACT" targetType="EVENT"/>
</sentence>
<sentence>He <SELECTOR sid="s9">finished</SELECTOR> the <TARGET id="t9">race</TARGET> with a torn shoe.
<CompLink cid="cid9" compType="SELECTION" selector_id="s9" relatedToTarget="t9" sourceType="EVENT" targetType="EVENT"/>
</sentence>
<sentence>We <SELECTOR sid="s10">finish</SELECTOR> the <TARGET id="t10">meeting</TARGET> at noon.
<CompLink cid="cid10" compType="SELECTION" selector_id="s10" relatedToTarget="t10" sourceType="EVENT" targetType="EVENT"/>
</sentence>
<sentence>Ada <SELECTOR sid="s11">finished</SELECTOR> the <TARGET id="t11">fence</TARGET> on Sunday.
<CompLink cid="cid11" compType="COERCION" selector_id="s11" relatedToTarget="t11" sourceType="ARTIFACT" targetType="EVENT"/>
</sentence>
<sentence>The masons will <SELECTOR sid="s12">finish</SELECTOR> the <TARGET id="t12">wall</TARGET> in spring.
<CompLink cid="cid12" compType="COERCION" selector_id="s12" relatedToTarget="t12" sourceType="ARTIFACT" targetType="EVENT"/>
</sentence>
<sentence>I <SELECTOR sid="s13">finished</SELECTOR> the <TARGET id="t13">novel</TARGET> in one night.
<CompLink cid="cid13" compType="COERCION" selector_id="s13" relatedToTarget="t13" sourceType="DOCUMENT" targetType="EVENT"/>
</sentence>
<sentence>She never <SELECTOR sid="s14">finishes</SELECTOR> a <TARGET id="t14">letter</TARGET> without a joke.
<CompLink cid="cid14" compType="COERCION" selector_id="s14" relatedToTarget="t14" sourceType="DOCUMENT" targetType="EVENT"/>
</sentence>
<sentence>The mayor <SELECTOR sid="s15">denied</SELECTOR> the <TARGET id="t15">rumour</TARGET> at once.
<CompLink cid="cid15" compType="SELECTION" selector_id="s15" relatedToTarget="t15" sourceType="PROPOSITION" targetType="PROPOSITION"/>
</sentence>
<sentence>Both firms <SELECTOR sid="s16">deny</SELECTOR> the <TARGET id="t16">claim</TARGET> in full.
<CompLink cid="cid16" compType="SELECTION" selector_id="s16" relatedToTarget="t16" sourceType="PROPOSITION" targetType="PROPOSITION"/>
</sentence>
<sentence>The rebels <SELECTOR sid="s17">denied</SELECTOR> the <TARGET id="t17">attack</TARGET> on the bridge.
<CompLink cid="cid17" compType="COERCION" selector_id="s17" relatedToTarget="t17" sourceType="EVENT" targetType="PROPOSITION"/>
</sentence>
<sentence>We <SELECTOR sid="s18">heard</SELECTOR> a <TARGET id="t18">noise</TARGET> in the attic.
<CompLink cid="cid18" compType="SELECTION" selector_id="s18" relatedToTarget="t18" sourceType="SOUND" targetType="SOUND"/>
</sentence>
<sentence>Nobody <SELECTOR sid="s19">heard</SELECTOR> her <TARGET id="t19">whisper</TARGET> in the crowd.
<CompLink cid="cid19" compType="SELECTION" selector_id="s19" relatedToTarget="t19" sourceType="SOUND" targetType="SOUND"/>
</sentence>
<sentence>You can <SELECTOR sid="s20">hear</SELECTOR> the <TARGET id="t20">bell</TARGET> from the harbour.
<CompLink cid="cid20" compType="COERCION" selector_id="s20" relatedToTarget="t20" sourceType="ARTIFACT" targetType="SOUND"/>
</sentence>
<sentence>The farmer <SELECTOR sid="s21">heard</SELECTOR> a <TARGET id="t21">train</TARGET> far away.
<CompLink cid="cid21" compType="COERCION" selector_id="s21" relatedToTarget="t21" sourceType="ARTIFACT" targetType="SOUND"/>
</sentence>
<sentence>They <SELECTOR sid="s22">heard</SELECTOR> the <TARGET id="t22">explosion</TARGET> across the valley.
<CompLink cid="cid22" compType="COERCION" selector_id="s22" relatedToTarget="t22" sourceType="EVENT" targetType="SOUND"/>
</sentence>
</asc>
