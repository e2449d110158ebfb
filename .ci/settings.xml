<!-- The POMs of some dependencies name other repositories. This keeps Maven to Central. -->
<settings>
  <mirrors>
    <mirror>
      <id>central-only</id>
      <mirrorOf>*,!central</mirrorOf>
      <url>file:///dev/null</url>
      <blocked>true</blocked>
    </mirror>
  </mirrors>
</settings>
