<!DOCTYPE qgis>
<qgis version="3.22.0" labelsEnabled="1" simplifyDrawingHints="0">
  <!-- In a large block, room_m is the distance to a well's eighth neighbour. Crowded wells shrink and lose their labels. -->
  <renderer-v2 type="categorizedSymbol" attr="role" symbollevels="1">
    <categories>
      <category symbol="0" value="target" label="Target" render="true"/>
      <category symbol="1" value="offset" label="Offset, sized by weight" render="true"/>
      <category symbol="2" value="drilled" label="Drilled, not used" render="true"/>
      <category symbol="3" value="planned" label="Planned, or no records" render="true"/>
    </categories>
    <symbols>
      <symbol name="0" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1" pass="2">
          <Option type="Map">
            <Option name="name" type="QString" value="star"/>
            <Option name="color" type="QString" value="123,63,160,255"/>
            <Option name="size" type="QString" value="7"/>
            <Option name="outline_color" type="QString" value="255,255,255,255"/>
            <Option name="outline_width" type="QString" value="0.3"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="1" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1" pass="1">
          <Option type="Map">
            <Option name="name" type="QString" value="circle"/>
            <Option name="color" type="QString" value="21,101,192,255"/>
            <Option name="size" type="QString" value="3.5"/>
            <Option name="outline_color" type="QString" value="255,255,255,255"/>
            <Option name="outline_width" type="QString" value="0.3"/>
          </Option>
          <data_defined_properties>
            <Option type="Map">
              <Option name="properties" type="Map">
                <Option name="size" type="Map">
                  <Option name="active" type="bool" value="true"/>
                  <Option name="expression" type="QString" value="2 + 4.5 * sqrt(coalesce(&quot;weight&quot;, 0))"/>
                  <Option name="type" type="int" value="3"/>
                </Option>
              </Option>
              <Option name="type" type="QString" value="collection"/>
            </Option>
          </data_defined_properties>
        </layer>
      </symbol>
      <symbol name="2" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" type="QString" value="circle"/>
            <Option name="color" type="QString" value="138,148,160,255"/>
            <Option name="size" type="QString" value="2.4"/>
            <Option name="outline_color" type="QString" value="255,255,255,255"/>
            <Option name="outline_width" type="QString" value="0.3"/>
          </Option>
          <data_defined_properties>
            <Option type="Map">
              <Option name="properties" type="Map">
                <Option name="size" type="Map">
                  <Option name="active" type="bool" value="true"/>
                  <Option name="expression" type="QString" value="clamp(1.3, coalesce(attribute('room_m') * 1000 / @map_scale, 99) / 4, 2.4)"/>
                  <Option name="type" type="int" value="3"/>
                </Option>
              </Option>
              <Option name="type" type="QString" value="collection"/>
            </Option>
          </data_defined_properties>
        </layer>
      </symbol>
      <symbol name="3" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" type="QString" value="circle"/>
            <Option name="color" type="QString" value="255,255,255,255"/>
            <Option name="size" type="QString" value="2.6"/>
            <Option name="outline_color" type="QString" value="28,36,48,255"/>
            <Option name="outline_width" type="QString" value="0.3"/>
          </Option>
          <data_defined_properties>
            <Option type="Map">
              <Option name="properties" type="Map">
                <Option name="size" type="Map">
                  <Option name="active" type="bool" value="true"/>
                  <Option name="expression" type="QString" value="clamp(0.9, coalesce(attribute('room_m') * 1000 / @map_scale, 99) / 4, 2.6)"/>
                  <Option name="type" type="int" value="3"/>
                </Option>
              </Option>
              <Option name="type" type="QString" value="collection"/>
            </Option>
          </data_defined_properties>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <labeling type="simple">
    <settings>
      <text-style fieldName="well" isExpression="0" allowHtml="0" fontSize="8" fontSizeUnit="Point" textColor="28,36,48,255" textOpacity="1" fontWeight="75" namedStyle="Bold">
        <text-buffer bufferDraw="1" bufferSize="0.8" bufferSizeUnits="MM" bufferColor="255,255,255,255" bufferOpacity="0.9"/>
      </text-style>
      <text-format/>
      <placement placement="6" offsetType="1" dist="0.6" priority="8" predefinedPositionOrder="T,B,TR,BR,TL,BL,R,L" distUnits="MM"/>
      <rendering drawLabels="1" obstacle="1"/>
      <dd_properties>
        <Option type="Map">
          <Option name="properties" type="Map">
            <Option name="Show" type="Map">
              <Option name="active" type="bool" value="true"/>
              <Option name="expression" type="QString" value="&quot;role&quot; = 'target' OR coalesce(&quot;weight&quot;, 0) &gt;= 0.03 OR coalesce(attribute('room_m') * 1000 / @map_scale, 99) &gt; 18"/>
              <Option name="type" type="int" value="3"/>
            </Option>
            <Option name="Priority" type="Map">
              <Option name="active" type="bool" value="true"/>
              <Option name="expression" type="QString" value="if(&quot;role&quot; = 'target', 10, if(&quot;role&quot; = 'offset', 6 + 3 * coalesce(&quot;weight&quot;, 0), 3))"/>
              <Option name="type" type="int" value="3"/>
            </Option>
            <Option name="Color" type="Map">
              <Option name="active" type="bool" value="true"/>
              <Option name="expression" type="QString" value="if(&quot;role&quot; IN ('target', 'offset') OR attribute('room_m') IS NULL, '#1c2430', '#7a8490')"/>
              <Option name="type" type="int" value="3"/>
            </Option>
          </Option>
          <Option name="type" type="QString" value="collection"/>
        </Option>
      </dd_properties>
    </settings>
  </labeling>
  <elevation type="IndividualFeatures" clamping="Absolute" binding="Vertex" zscale="1" zoffset="0" respectLayerSymbol="1" extrusionEnabled="0"/>
  <renderer-3d type="rulebased">
    <vector-layer-3d-tiling zoom-levels-count="1"/>
    <rules>
      <rule description="Target" filter="&quot;role&quot; = 'target'">
        <symbol type="point" material_type="phong">
          <data alt-clamping="absolute" shape="sphere"/>
          <material diffuse="123,63,160,255" ambient="123,63,160,255" specular="40,40,40,255" shininess="0"/>
          <shape-properties>
            <Option type="Map"><Option name="radius" type="double" value="40"/></Option>
          </shape-properties>
          <transform matrix="1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"/>
        </symbol>
      </rule>
      <rule description="Offset, sized by weight" filter="&quot;role&quot; = 'offset'">
        <symbol type="point" material_type="phong">
          <data alt-clamping="absolute" shape="sphere"/>
          <material diffuse="21,101,192,255" ambient="21,101,192,255" specular="40,40,40,255" shininess="0"/>
          <shape-properties>
            <Option type="Map"><Option name="radius" type="double" value="40"/></Option>
          </shape-properties>
          <transform matrix="1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"/>
        </symbol>
      </rule>
      <rule description="Drilled, not used" filter="&quot;role&quot; = 'drilled'">
        <symbol type="point" material_type="phong">
          <data alt-clamping="absolute" shape="sphere"/>
          <material diffuse="138,148,160,255" ambient="138,148,160,255" specular="40,40,40,255" shininess="0"/>
          <shape-properties>
            <Option type="Map"><Option name="radius" type="double" value="40"/></Option>
          </shape-properties>
          <transform matrix="1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"/>
        </symbol>
      </rule>
      <rule description="Planned" filter="&quot;role&quot; = 'planned'">
        <symbol type="point" material_type="phong">
          <data alt-clamping="absolute" shape="sphere"/>
          <material diffuse="255,255,255,255" ambient="255,255,255,255" specular="40,40,40,255" shininess="0"/>
          <shape-properties>
            <Option type="Map"><Option name="radius" type="double" value="40"/></Option>
          </shape-properties>
          <transform matrix="1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"/>
        </symbol>
      </rule>
    </rules>
  </renderer-3d>
  <previewExpression>"well"</previewExpression>
</qgis>
