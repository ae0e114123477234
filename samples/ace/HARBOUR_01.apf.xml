<?xml version="1.0"?>
<source_file URI="HARBOUR_01.sgm" SOURCE="newswire" TYPE="text" ENCODING="UTF-8">
<document DOCID="HARBOUR_01">
<entity ID="E1" TYPE="PER" CLASS="GEN">
  <entity_mention ID="E1-1" TYPE="NOM">
    <extent><charseq START="16" END="22">Sailors</charseq></extent>
    <head><charseq START="16" END="22">Sailors</charseq></head>
  </entity_mention>
</entity>
<entity ID="E2" TYPE="PER" CLASS="SPC">
  <entity_mention ID="E2-1" TYPE="NOM">
    <extent><charseq START="47" END="78">The old pilot of Pike &amp; Sons</charseq></extent>
    <head><charseq START="55" END="59">pilot</charseq></head>
  </entity_mention>
</entity>
<entity ID="E3" TYPE="ORG" CLASS="SPC">
  <entity_mention ID="E3-1" TYPE="NAM">
    <extent><charseq START="64" END="78">Pike &amp; Sons</charseq></extent>
    <head><charseq START="64" END="78">Pike &amp; Sons</charseq></head>
  </entity_mention>
</entity>
<entity ID="E4" TYPE="PER" CLASS="NEG">
  <entity_mention ID="E4-1" TYPE="NOM">
    <extent><charseq START="90" END="99">no captain</charseq></extent>
    <head><charseq START="93" END="99">captain</charseq></head>
  </entity_mention>
</entity>
<entity ID="E5" TYPE="PER" CLASS="USP">
  <entity_mention ID="E5-1" TYPE="PRO">
    <extent><charseq START="117" END="123">someone</charseq></extent>
    <head><charseq START="117" END="123">someone</charseq></head>
  </entity_mention>
</entity>
</document>
</source_file>
