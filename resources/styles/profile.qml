<!DOCTYPE qgis>
<qgis version="3.22.0" labelsEnabled="0" simplifyDrawingHints="0">
  <renderer-v2 type="categorizedSymbol" attr="stability" enableorderby="1">
    <categories>
      <category symbol="0" value="stable" label="Stable" render="true"/>
      <category symbol="1" value="critical" label="Critical" render="true"/>
      <category symbol="2" value="unstable" label="Unstable" render="true"/>
      <category symbol="3" value="unknown" label="Unknown" render="true"/>
    </categories>
    <symbols>
      <symbol name="0" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" type="QString" value="circle"/>
            <Option name="color" type="QString" value="67,160,71,255"/>
            <Option name="size" type="QString" value="1.3"/>
            <Option name="outline_style" type="QString" value="no"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="1" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" type="QString" value="circle"/>
            <Option name="color" type="QString" value="249,194,48,255"/>
            <Option name="size" type="QString" value="1.3"/>
            <Option name="outline_style" type="QString" value="no"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="2" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" type="QString" value="circle"/>
            <Option name="color" type="QString" value="211,47,47,255"/>
            <Option name="size" type="QString" value="1.3"/>
            <Option name="outline_style" type="QString" value="no"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="3" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" type="QString" value="circle"/>
            <Option name="color" type="QString" value="176,183,191,255"/>
            <Option name="size" type="QString" value="1.3"/>
            <Option name="outline_style" type="QString" value="no"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
    <!-- Seen from above, a steep hole hides itself, so the worst class is drawn last. -->
    <orderby>
      <orderByClause asc="1" nullsFirst="1">array_find(array('unknown', 'stable', 'critical', 'unstable'), "stability")</orderByClause>
    </orderby>
  </renderer-v2>
  <elevation type="IndividualFeatures" clamping="Absolute" binding="Vertex" zscale="1" zoffset="0" respectLayerSymbol="1" extrusionEnabled="0"/>
  <renderer-3d type="rulebased">
    <vector-layer-3d-tiling zoom-levels-count="1"/>
    <rules>
      <rule description="Stable" filter="&quot;stability&quot; = 'stable'">
        <symbol type="point" material_type="phong">
          <data alt-clamping="absolute" shape="sphere"/>
          <material diffuse="67,160,71,255" ambient="67,160,71,255" specular="40,40,40,255" shininess="0"/>
          <shape-properties>
            <Option type="Map"><Option name="radius" type="double" value="6"/></Option>
          </shape-properties>
          <transform matrix="1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"/>
        </symbol>
      </rule>
      <rule description="Critical" filter="&quot;stability&quot; = 'critical'">
        <symbol type="point" material_type="phong">
          <data alt-clamping="absolute" shape="sphere"/>
          <material diffuse="249,194,48,255" ambient="249,194,48,255" specular="40,40,40,255" shininess="0"/>
          <shape-properties>
            <Option type="Map"><Option name="radius" type="double" value="6"/></Option>
          </shape-properties>
          <transform matrix="1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"/>
        </symbol>
      </rule>
      <rule description="Unstable" filter="&quot;stability&quot; = 'unstable'">
        <symbol type="point" material_type="phong">
          <data alt-clamping="absolute" shape="sphere"/>
          <material diffuse="211,47,47,255" ambient="211,47,47,255" specular="40,40,40,255" shininess="0"/>
          <shape-properties>
            <Option type="Map"><Option name="radius" type="double" value="6"/></Option>
          </shape-properties>
          <transform matrix="1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"/>
        </symbol>
      </rule>
      <rule description="Unknown" filter="&quot;stability&quot; = 'unknown'">
        <symbol type="point" material_type="phong">
          <data alt-clamping="absolute" shape="sphere"/>
          <material diffuse="176,183,191,255" ambient="176,183,191,255" specular="40,40,40,255" shininess="0"/>
          <shape-properties>
            <Option type="Map"><Option name="radius" type="double" value="6"/></Option>
          </shape-properties>
          <transform matrix="1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"/>
        </symbol>
      </rule>
    </rules>
  </renderer-3d>
  <previewExpression>"formation"</previewExpression>
</qgis>
