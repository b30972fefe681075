<!DOCTYPE qgis>
<qgis version="3.22.0" labelsEnabled="1" simplifyDrawingHints="0">
  <renderer-v2 type="singleSymbol">
    <symbols>
      <symbol name="0" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="176,196,186,255"/>
            <Option name="line_width" type="QString" value="0.2"/>
            <Option name="line_style" type="QString" value="solid"/>
            <Option name="capstyle" type="QString" value="flat"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <labeling type="simple">
    <settings>
      <text-style fieldName="label" isExpression="0" allowHtml="0" fontSize="7.5" fontSizeUnit="Point" textColor="88,120,104,255" textOpacity="1" fontWeight="50">
        <text-buffer bufferDraw="1" bufferSize="0.6" bufferSizeUnits="MM" bufferColor="255,255,255,255" bufferOpacity="0.9"/>
      </text-style>
      <text-format/>
      <placement placement="2" placementFlags="9" priority="1"/>
      <rendering drawLabels="1" obstacle="0" minFeatureSize="15"/>
    </settings>
  </labeling>
  <elevation type="IndividualFeatures" clamping="Absolute" binding="Vertex" zscale="1" zoffset="0" respectLayerSymbol="1" extrusionEnabled="0"/>
</qgis>
