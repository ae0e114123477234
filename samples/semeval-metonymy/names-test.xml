<?xml version="1.0" encoding="UTF-8"?>
<!-- Invented sentences, model-labelled. -->
<sampletexts xmlns:bnc="http://info.ox.ac.uk:80/bnc/" split="test">
<sample id="samp11">
<bnc:title> Invented news </bnc:title>
<par>
The herons nest in <annot><location reading="literal"> Portugal </location></annot> every spring.
</par>
</sample>
<sample id="samp12">
<bnc:title> Invented news </bnc:title>
<par>
A letter from <annot><location reading="literal"> Peru </location></annot> came at last.
</par>
</sample>
<sample id="samp13">
<bnc:title> Invented news </bnc:title>
<par>
On Friday <annot><location reading="metonymic" metotype="place-for-people" notes="the government"> Denmark </location></annot> signed the agreement.
</par>
</sample>
<sample id="samp14">
<bnc:title> Invented news </bnc:title>
<par>
We flew to <annot><location reading="mixed" notes="a place and its government"> Iceland </location></annot>, which had invited us.
</par>
</sample>
<sample id="samp15">
<bnc:title> Invented news </bnc:title>
<par>
He parked a red <annot><org reading="metonymic" metotype="organisation-for-product" notes="a car"> Fiat </org></annot> by the gate.
</par>
</sample>
</sampletexts>
