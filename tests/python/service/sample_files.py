"""Small terrain, mesh and URDF files, and the scenarios that refer to them."""

import base64
import json
import struct


def level_grid(height):
    """An ESRI ASCII grid, 20 m square."""
    return f"ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\n{f'{height} ' * 9}\n".encode()


def level_pixels(height):
    return struct.pack("<9f", *[height] * 9)


def pds_label(image):
    """A detached PDS 3 label for `level_pixels`."""
    return f"""PDS_VERSION_ID = PDS3
RECORD_TYPE = FIXED_LENGTH
RECORD_BYTES = 12
FILE_RECORDS = 3
^IMAGE = ("{image}", 1)
OBJECT = IMAGE
  LINES = 3
  LINE_SAMPLES = 3
  SAMPLE_TYPE = PC_REAL
  SAMPLE_BITS = 32
END_OBJECT = IMAGE
END
""".encode()


def isis_label(core):
    """A detached ISIS 3 label for `level_pixels`."""
    return f"""Object = IsisCube
  Object = Core
    StartByte = 1
    ^Core = "{core}"
    Format = BandSequential
    Group = Dimensions
      Samples = 3
      Lines = 3
      Bands = 1
    End_Group
    Group = Pixels
      Type = Real
      ByteOrder = Lsb
      Base = 0.0
      Multiplier = 1.0
    End_Group
  End_Object
End_Object
End
""".encode()


def pds4_label(image):
    """A PDS 4 label for `level_pixels`."""
    axes = "".join(
        f"<Axis_Array><axis_name>{name}</axis_name><elements>3</elements>"
        f"<sequence_number>{number}</sequence_number></Axis_Array>"
        for number, name in enumerate(["Line", "Sample"], 1)
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<Product_Observational xmlns="http://pds.nasa.gov/pds4/pds/v1"><File_Area_Observational>
<File><file_name>{image}</file_name></File>
<Array_2D_Image><offset unit="byte">0</offset><axes>2</axes>
<axis_index_order>Last Index Fastest</axis_index_order>
<Element_Array><data_type>IEEE754LSBSingle</data_type></Element_Array>{axes}</Array_2D_Image>
</File_Area_Observational></Product_Observational>
""".encode()


TRIANGLE = struct.pack("<9f", 5, 0, 0, 6, 0, 0, 5, 1, 0)
OBJ = b"v 5 0 0\nv 6 0 0\nv 5 1 0\nf 1 2 3\n"
# Two pyramids, base to base. It is closed, and as large as the cart's wheel.
SOLID = b"""v 0.1 0 0\nv 0 0 0.1\nv -0.1 0 0\nv 0 0 -0.1\nv 0 0.04 0\nv 0 -0.04 0
f 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\nf 1 2 6\nf 2 3 6\nf 3 4 6\nf 4 1 6\n"""


def gltf(uri=None):
    """A mesh whose one triangle is the file `uri`, or is embedded."""
    uri = uri or f"data:application/octet-stream;base64,{base64.b64encode(TRIANGLE).decode()}"
    accessor = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor | {"min": [5, 0, 0], "max": [6, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(TRIANGLE)}],
        "buffers": [{"uri": str(uri), "byteLength": len(TRIANGLE)}],
    }
    return json.dumps(document).encode()


def urdf(mass, mesh=None):
    """A four-wheeled robot whose chassis has this mass, and whose wheels have 0.25 kg each."""

    def inertial(kg):
        inertia = '<inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/>'
        return f'<inertial><mass value="{kg}"/>{inertia}</inertial>'

    wheels = "".join(
        f"""<link name="wheel{i}">{inertial(0.25)}<collision><origin rpy="1.5707963267948966 0 0"/>
<geometry><cylinder radius="0.1" length="0.08"/></geometry></collision></link>
<joint name="axle{i}" type="continuous"><parent link="base"/><child link="wheel{i}"/>
<origin xyz="{x} {y} -0.1"/><axis xyz="0 1 0"/></joint>"""
        for i, (x, y) in enumerate([(0.3, 0.25), (0.3, -0.25), (-0.3, 0.25), (-0.3, -0.25)])
    )
    shape = f'<collision><geometry><mesh filename="{mesh}"/></geometry></collision>' if mesh else ""
    base = f'<link name="base">{inertial(mass)}{shape}</link>'
    return f'<robot name="r">{base}{wheels}</robot>'.encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def ground(file, **more):
    return {"terrain": {"heightfield": {"file": str(file), "cell": [10, 10], **more}}}


def height(simulation):
    return float(simulation.terrain().height(0, 0))
