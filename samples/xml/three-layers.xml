<?xml version="1.0" encoding="UTF-8"?>
<corpus format="corpus-tools/1">
  <document id="owls">
    <meta name="genre" value="example"/>
    <text>Owls hunt at night. Ada looked the word up and finished the book.</text>
    <sentence begin="0" end="19"/>
    <sentence begin="20" end="65"/>
    <genericity>
      <item id="g1" lemma="owl">
        <clause begin="0" end="19" text="Owls hunt at night."/>
        <verb begin="5" end="9" text="hunt"/>
        <noun begin="0" end="4" text="Owls"/>
        <judgement gold="true" genericity="GENERIC" situation_type="GENERIC_SENTENCE"/>
        <judgement annotator="A" genericity="GENERIC" inclusiveness="0.9" abstractness="0.2"/>
        <judgement annotator="B" genericity="GENERIC" inclusiveness="0.8" abstractness="0.35"/>
      </item>
      <item id="g2" lemma="book">
        <noun begin="60" end="64" text="book"/>
        <summary field="inclusiveness" mean="0.05" sd="0.04" count="30"/>
      </item>
    </genericity>
    <senses>
      <item id="m1" lemma="look up" pos="V">
        <head begin="24" end="30" text="looked"/>
        <satellite begin="40" end="42" text="up"/>
        <judgement gold="true">
          <sense>look up.V.1</sense>
        </judgement>
      </item>
      <item id="w1" lemma="Ada" pos="N">
        <head begin="20" end="23" text="Ada"/>
        <judgement gold="true" reason="nickname"/>
      </item>
    </senses>
    <coercion>
      <selector id="s1" lemma="finish" sense="bring to an end">
        <span begin="47" end="55" text="finished"/>
      </selector>
      <target id="t1">
        <span begin="60" end="64" text="book"/>
      </target>
      <complink id="c1" selector="s1" target="t1">
        <judgement gold="true" comp_type="COERCION" source_type="DOCUMENT" target_type="EVENT"/>
      </complink>
    </coercion>
  </document>
</corpus>
