<!DOCTYPE qgis>
<qgis version="3.22.0" labelsEnabled="1" simplifyDrawingHints="0">
  <renderer-v2 type="singleSymbol">
    <symbols>
      <symbol name="0" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" type="QString" value="circle"/>
            <Option name="color" type="QString" value="255,255,255,255"/>
            <Option name="size" type="QString" value="1.8"/>
            <Option name="outline_color" type="QString" value="28,36,48,255"/>
            <Option name="outline_width" type="QString" value="0.3"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <!-- Each label has one place only, so that those of a steep hole give way to each other and do not ring it. -->
  <labeling type="simple">
    <settings>
      <text-style fieldName="formation" isExpression="0" allowHtml="0" fontSize="8" fontSizeUnit="Point" textColor="28,36,48,255" textOpacity="1" fontWeight="50" fontItalic="1">
        <text-buffer bufferDraw="1" bufferSize="0.7" bufferSizeUnits="MM" bufferColor="255,255,255,255" bufferOpacity="0.9"/>
      </text-style>
      <text-format/>
      <placement placement="1" quadOffset="5" xOffset="1.6" yOffset="0" offsetUnits="MM" priority="6"/>
      <rendering drawLabels="1" obstacle="0" scaleVisibility="1" scaleMin="0" scaleMax="50000"/>
    </settings>
  </labeling>
  <elevation type="IndividualFeatures" clamping="Absolute" binding="Vertex" zscale="1" zoffset="0" respectLayerSymbol="1" extrusionEnabled="0"/>
  <previewExpression>"formation"</previewExpression>
</qgis>
