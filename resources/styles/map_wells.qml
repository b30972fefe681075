<!DOCTYPE qgis>
<qgis version="3.22.0" labelsEnabled="1" simplifyDrawingHints="0">
  <!-- Markers shrink and labels go as the map is zoomed out, so that the wells of a basin do not hide it. -->
  <renderer-v2 type="categorizedSymbol" attr="role">
    <categories>
      <category symbol="0" value="used" label="Drilled" render="true"/>
      <category symbol="1" value="left out" label="Drilled, left out" render="true"/>
      <category symbol="2" value="planned" label="Planned, or with no records" render="true"/>
    </categories>
    <symbols>
      <symbol name="0" type="marker">
        <layer class="SimpleMarker">
          <Option type="Map">
            <Option name="name" type="QString" value="circle"/>
            <Option name="color" type="QString" value="28,36,48,255"/>
            <Option name="outline_color" type="QString" value="255,255,255,255"/>
            <Option name="outline_width" type="QString" value="200"/>
            <Option name="outline_width_unit" type="QString" value="MapUnit"/>
            <Option name="outline_width_map_unit_scale" type="QString" value="3x:0,0,1,0.05,1,0.3"/>
            <Option name="size" type="QString" value="1700"/>
            <Option name="size_unit" type="QString" value="MapUnit"/>
            <Option name="size_map_unit_scale" type="QString" value="3x:0,0,1,0.7,1,2.6"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="1" type="marker">
        <layer class="SimpleMarker">
          <Option type="Map">
            <Option name="name" type="QString" value="circle"/>
            <Option name="color" type="QString" value="176,183,191,255"/>
            <Option name="outline_color" type="QString" value="28,36,48,255"/>
            <Option name="outline_width" type="QString" value="200"/>
            <Option name="outline_width_unit" type="QString" value="MapUnit"/>
            <Option name="outline_width_map_unit_scale" type="QString" value="3x:0,0,1,0.05,1,0.3"/>
            <Option name="size" type="QString" value="1700"/>
            <Option name="size_unit" type="QString" value="MapUnit"/>
            <Option name="size_map_unit_scale" type="QString" value="3x:0,0,1,0.7,1,2.6"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="2" type="marker">
        <layer class="SimpleMarker">
          <Option type="Map">
            <Option name="name" type="QString" value="circle"/>
            <Option name="color" type="QString" value="255,255,255,255"/>
            <Option name="outline_color" type="QString" value="28,36,48,255"/>
            <Option name="outline_width" type="QString" value="200"/>
            <Option name="outline_width_unit" type="QString" value="MapUnit"/>
            <Option name="outline_width_map_unit_scale" type="QString" value="3x:0,0,1,0.05,1,0.3"/>
            <Option name="size" type="QString" value="1700"/>
            <Option name="size_unit" type="QString" value="MapUnit"/>
            <Option name="size_map_unit_scale" type="QString" value="3x:0,0,1,0.7,1,2.6"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <labeling type="simple">
    <settings>
      <text-style fieldName="well" isExpression="0" allowHtml="0" fontSize="9" fontSizeUnit="Point" textColor="28,36,48,255" textOpacity="1" fontWeight="75" namedStyle="Bold">
        <text-buffer bufferDraw="1" bufferSize="0.8" bufferSizeUnits="MM" bufferColor="255,255,255,255" bufferOpacity="0.9"/>
      </text-style>
      <text-format/>
      <placement placement="6" offsetType="1" dist="0.6" priority="8" predefinedPositionOrder="T,B,TR,BR,TL,BL,R,L" distUnits="MM"/>
      <rendering drawLabels="1" obstacle="1" scaleVisibility="1" scaleMin="0" scaleMax="750000"/>
    </settings>
  </labeling>
</qgis>
