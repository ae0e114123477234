<?xml version="1.0" encoding="UTF-8"?>

<document>
  <segment instanceid="blog_pond.txt_1" begin="0" end="33">
    <text>A heron landed by our pond today.</text>
    <mainVerb begin="8" end="14">landed</mainVerb>
    <mainReferent begin="2" end="7">heron</mainReferent>
    <annotation annotator="gold" seType="EVENT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="A" seType="EVENT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="B" seType="EVENT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="C" seType="EVENT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
  </segment>
  <segment instanceid="blog_pond.txt_2" begin="34" end="51">
    <text>My neighbour said</text>
    <mainVerb begin="47" end="51">said</mainVerb>
    <mainReferent begin="37" end="46">neighbour</mainReferent>
    <annotation annotator="gold" seType="REPORT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="A" seType="REPORT:EVENT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="B" seType="EVENT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="C" seType="REPORT:EVENT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
  </segment>
  <segment instanceid="blog_pond.txt_3" begin="52" end="80">
    <text>that it visits every spring.</text>
    <mainVerb begin="60" end="66">visits</mainVerb>
    <mainReferent begin="57" end="59">it</mainReferent>
    <annotation annotator="gold" seType="GENERALIZING_SENTENCE" mainReferentGenericity="NON-GENERIC" habituality="HABITUAL" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="A" seType="GENERALIZING_SENTENCE:GENERAL_STATIVE" mainReferentGenericity="NON-GENERIC" habituality="HABITUAL" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="B" seType="GENERALIZING_SENTENCE:GENERAL_STATIVE" mainReferentGenericity="NON-GENERIC" habituality="HABITUAL" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="C" seType="GENERALIZING_SENTENCE:GENERAL_STATIVE" mainReferentGenericity="NON-GENERIC" habituality="HABITUAL" mainVerbAspectualClass="DYNAMIC"/>
  </segment>
  <segment instanceid="blog_pond.txt_4" begin="81" end="115">
    <text>The goldfish hid under the lilies.</text>
    <mainVerb begin="94" end="97">hid</mainVerb>
    <mainReferent begin="85" end="93">goldfish</mainReferent>
    <annotation annotator="gold" seType="EVENT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="A" seType="EVENT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="B" seType="EVENT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
    <annotation annotator="C" seType="EVENT" mainReferentGenericity="NON-GENERIC" habituality="EPISODIC" mainVerbAspectualClass="DYNAMIC"/>
  </segment>
  <segment instanceid="blog_pond.txt_5" begin="116" end="145">
    <text>Goldfish are not very clever.</text>
    <mainVerb begin="125" end="128">are</mainVerb>
    <mainReferent begin="116" end="124">Goldfish</mainReferent>
    <annotation annotator="gold" seType="GENERIC_SENTENCE" mainReferentGenericity="GENERIC" habituality="STATIC" mainVerbAspectualClass="STATIVE"/>
    <annotation annotator="A" seType="GENERIC_SENTENCE:GENERAL_STATIVE" mainReferentGenericity="GENERIC" habituality="STATIC" mainVerbAspectualClass="STATIVE"/>
    <annotation annotator="B" seType="STATE" mainReferentGenericity="NON-GENERIC" habituality="STATIC" mainVerbAspectualClass="STATIVE"/>
    <annotation annotator="C" seType="GENERIC_SENTENCE:GENERAL_STATIVE" mainReferentGenericity="GENERIC" habituality="STATIC" mainVerbAspectualClass="STATIVE"/>
  </segment>
  <segment instanceid="blog_pond.txt_6" begin="146" end="177">
    <text>The café next door has no pond.</text>
    <mainVerb begin="165" end="168">has</mainVerb>
    <mainReferent begin="150" end="154">café</mainReferent>
    <annotation annotator="gold" seType="STATE" mainReferentGenericity="NON-GENERIC" habituality="STATIC" mainVerbAspectualClass="STATIVE"/>
    <annotation annotator="A" seType="STATE" mainReferentGenericity="NON-GENERIC" habituality="STATIC" mainVerbAspectualClass="STATIVE"/>
    <annotation annotator="B" seType="STATE" mainReferentGenericity="NON-GENERIC" habituality="STATIC" mainVerbAspectualClass="STATIVE"/>
    <annotation annotator="C" seType="STATE" mainReferentGenericity="NON-GENERIC" habituality="STATIC" mainVerbAspectualClass="STATIVE"/>
  </segment>
</document>
